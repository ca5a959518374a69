"""The search for a proof about every sample."""
