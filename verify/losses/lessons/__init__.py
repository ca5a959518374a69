"""Lessons on a loss, in which every line is checked."""
