"""The measured turns in other frameworks. These modules run in an environment of their own.

Each follows its framework's documentation. On Temporal, model and tool calls are activities and
text streams through Workflow Streams. LangGraph runs its prebuilt agent with the default
durability. `tuning` gives each what Tether gives itself.
"""
