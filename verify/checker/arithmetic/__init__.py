"""Exact rationals, intervals and Arb balls."""
