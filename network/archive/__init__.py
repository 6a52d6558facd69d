"""Saved networks, and the pages that show them."""
