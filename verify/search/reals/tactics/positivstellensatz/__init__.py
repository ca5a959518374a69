"""Sums of products of known facts, and of squares."""
