"""The measured turn in other frameworks. These modules run in an environment of their own.

Each follows its framework's documentation: model and tool calls as activities on Temporal, and the
prebuilt agent with the default durability in LangGraph. Each also gets what Tether gives itself:
uvloop, one process for the front and the worker, eager start, shared HTTP clients with no retries
of their own, as many slots, and a sandbox that imports nothing heavy again.
"""
