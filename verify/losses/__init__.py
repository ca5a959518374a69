"""A loss's theory, and lessons. SymPy and floats propose, and what is reported rests on checked statements.

The public names are in `verify`; the modules here are internal.
"""
