"""The first step: wait for earlier messages, then read this one. No model is asked."""
