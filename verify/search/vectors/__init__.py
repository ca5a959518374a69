"""The search for a proof about vectors."""
