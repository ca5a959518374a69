"""A loss's properties, each resting on checked statements."""
