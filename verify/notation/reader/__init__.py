"""LaTeX and pasted Unicode, translated into the plain language. Nothing here is trusted: results show the reading."""
