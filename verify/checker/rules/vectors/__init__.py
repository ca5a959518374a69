"""The rules for vectors of any length."""
