"""LaTeX and Unicode in and out, and SymPy. Nothing here is trusted."""
