"""The real servers that `tether up` and the tests run, without Docker."""
