"""The JSON API. It calls what the pages call, and asks the same privilege rules."""
