"""Crawls of the live web: harvesting, launching and stored pages."""
