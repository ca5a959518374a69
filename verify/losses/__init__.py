"""Losses, and the theory that SymPy derives from them. Internal: nothing here is public."""
