"""The search's use of the laws of integrals."""
