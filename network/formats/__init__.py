"""Bytes to values and back: HTML, tables, and networks in each file format."""
