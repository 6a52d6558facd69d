"""A small fictional web, served on loopback, so that a crawl can be tried with no network."""
