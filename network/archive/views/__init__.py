"""The pages of saved networks."""
