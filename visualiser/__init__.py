"""Networks as SVG maps."""
