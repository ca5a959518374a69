"""The calibration metrics in floating point. Internal: nothing here is public."""
