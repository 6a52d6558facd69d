"""Getting in, one's own account, and the administration of users."""
