"""The search that joins proofs: it uses hypotheses, cites lemmas, and takes terms for real unknowns."""
