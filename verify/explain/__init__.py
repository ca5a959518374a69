"""A checked proof or counterexample, in words."""
