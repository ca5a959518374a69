"""The language of whole theorems: sets, spaces, sequences, functions, distributions and quantifiers.

It is loaded on first use, so that a claim about reals trusts none of it.
"""
