"""The search for particular instances of a whole theorem: an example of its assumptions, or a counterexample."""
