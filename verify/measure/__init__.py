"""The calibration of a user's own predictions: from a file to a table, to a sample, to its measurement."""
