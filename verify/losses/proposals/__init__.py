"""Candidates from SymPy and floats, which the theory then has to prove."""
