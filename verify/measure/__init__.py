"""The calibration of a user's own predictions: from a file or arrays to samples, to their analysis, to a report."""
