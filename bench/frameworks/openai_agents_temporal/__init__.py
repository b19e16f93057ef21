"""The OpenAI Agents SDK on Temporal."""
