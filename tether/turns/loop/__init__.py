"""The fourth step: calls of the model and of tools. The workflow holds the loop itself."""
