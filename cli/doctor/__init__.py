"""`tether doctor`."""
