"""Issue networks: the method, the web, file formats and the apps built on them."""

__version__ = "0.1.0"
