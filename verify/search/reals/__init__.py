"""The search for a proof about real numbers."""
