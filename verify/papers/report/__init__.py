"""The report: its pages, its files, and how a run updates them."""
