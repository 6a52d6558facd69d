"""Blog collections: feeds, their posts, and the networks of their links and words."""
