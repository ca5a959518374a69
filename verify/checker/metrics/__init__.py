"""The definitions of the calibration metrics, and their exact values on one sample."""
