"""Many claims and experiments at once: side by side, on a cluster, and without repeating finished work."""
