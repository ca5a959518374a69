"""From a file of predictions to its samples."""
