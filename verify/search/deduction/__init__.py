"""The search for proofs of whole theorems: it takes the claim apart, gathers instances, and solves for multipliers."""
