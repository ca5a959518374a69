"""Finite collections, evaluated at a point or written out term by term."""
