"""The CEL expressions of guards, rules and summaries."""
