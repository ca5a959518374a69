"""Training runs for the paper's theorems and figures: data sets, measurements, and the tests put to them."""
