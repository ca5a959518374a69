"""A paper's claims: how they are written down, run and reported."""
