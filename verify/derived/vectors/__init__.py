"""The derived rules for vectors."""
