"""A LaTeX draft, refereed: from its files to a status for each of its relations."""
