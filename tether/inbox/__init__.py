"""Conversations as people work with them: the lists, the desk, and what a guest may mark."""
