"""Inert trees, their parser and their printers. Trusted, and internal: nothing here is public."""
