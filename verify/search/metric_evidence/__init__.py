"""Evidence for the values of metrics, in the form that the checker accepts."""
