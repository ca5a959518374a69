"""Estimates of a claim's sharpest constant."""
