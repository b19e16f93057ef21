"""What the benchmarks share: real processes, stand-ins for the outside, load, and its cost."""
