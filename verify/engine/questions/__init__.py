"""An author's questions about a function, each turned into statements that the checker decides."""
