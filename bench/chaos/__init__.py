"""Turns and writes while processes die, servers restart, and the provider and the host fail."""
