"""The rule for every sample."""
