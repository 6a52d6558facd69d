"""The pages of blog collections."""
