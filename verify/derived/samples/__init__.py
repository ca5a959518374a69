"""The derived rule for every sample."""
