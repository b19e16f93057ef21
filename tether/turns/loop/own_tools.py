"""The tools that Tether itself offers a model, beside the tenant's. Each takes one string."""

from tether.llm.exchange import Function
from tether.plumbing.settings import Settings
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import OpenTurn

HAND_OFF = "tether_hand_off"
WITHDRAW = "tether_withdraw_action"
CONTINUE = "tether_continue"
SEARCH = "tether_search_documents"
FIND_TOOLS = "tether_find_tools"


def _function(name: str, parameter: str, description: str) -> tuple[str, Function]:
    properties = {parameter: {"type": "string"}}
    schema = {"type": "object", "properties": properties, "required": [parameter]}
    return name, Function(name, description, schema)


OWN_TOOLS = dict(
    [
        _function(
            HAND_OFF,
            "reason",
            "Pass the conversation to staff, saying why.",
        ),
        _function(WITHDRAW, "action_id", "End a pending action they no longer want."),
        _function(
            CONTINUE,
            "next",
            "Only with a proposal: get another turn, for a next step, once it has run.",
        ),
        _function(
            SEARCH,
            "query",
            "Search the business's policies and guides, which hold no one's own records. Write a"
            " few keywords in the documents' language, whatever the person's is.",
        ),
        _function(FIND_TOOLS, "query", "Find more tools, by a few words on what you need to do."),
    ]
)


def offered(turn: OpenTurn, understanding: Understanding, settings: Settings) -> list[Function]:
    """Nothing in the message or its mode decides, so the set stays the same and stays cached."""
    if not settings.own_tools_enabled:
        return []
    tools = turn.profile.tools
    reachable = turn.profile.eligible(turn.owner.kind, deep=True)
    may_write = any(tools[name].kind == "write" for name in reachable)
    is_offered = {
        HAND_OFF: turn.owner.kind != "staff",
        WITHDRAW: may_write,
        CONTINUE: may_write,
        SEARCH: understanding.has_documents,
        FIND_TOOLS: len(reachable) > settings.max_offered_tools,
    }
    # A tenant's tool of the same name wins, since it may be older than Tether's.
    return [tool for name, tool in OWN_TOOLS.items() if is_offered[name] and name not in tools]
