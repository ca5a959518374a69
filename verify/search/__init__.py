"""Proposes proofs and counterexamples. Nothing found here is believed until the checker accepts it."""
