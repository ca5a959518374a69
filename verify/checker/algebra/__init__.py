"""The normal form, and derivatives."""
