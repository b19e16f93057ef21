"""Names an answer of the demo as the sets' labels do."""

import re
from typing import Any

from demo.account import DOCUMENTS
from demo.store import PRODUCTS
from demo.words import LANGUAGES, translate
from tether.direct.answers import ABLE, FOUND, MISSING, NOT_FOUND
from tether.language.notice import Notice
from tether.turns.notices import SIGN_IN

_SECTIONS = {
    "delivery": ("times", "cost", "home"),
    "returns": ("return", "refunds", "damaged", "cancelling"),
}
HEADINGS = {
    f"## {heading}\n": label
    for name, labels in _SECTIONS.items()
    for path in DOCUMENTS.glob(f"{name}.*")
    for heading, label in zip(re.findall("## (.*)", path.read_text("utf-8")), labels, strict=True)
}
GOODS = dict(zip(PRODUCTS, ("kettle", "grinder", "mug", "beans", "tea", "press"), strict=True))
TOOLS = {"get_order_status": "order", "cancel_order": "cancel", "refund_order": "refund"}


def labels_of(answer: dict[str, Any]) -> set[str]:
    """Empty for an answer that commits to nothing."""
    meta, text = answer["meta"], answer["text"]
    if meta["outcome"] in ("handoff", "greeting"):
        return {"person" if meta["outcome"] == "handoff" else "greeting"}
    for notice, label in ((SIGN_IN, "sign_in"), (NOT_FOUND, "nothing"), (ABLE, "greeting")):
        if _opens(text, notice):
            return {label}
    if _opens(text, MISSING):
        return {f"{TOOLS[meta['explain']['route']['tools'][0]]}:?"}
    if meta["sources"]:
        return {
            label for heading, label in HEADINGS.items() if heading in meta["sources"][0]["text"]
        }
    for call in meta["explain"]["tool_calls"]:
        if _opens(text, FOUND) or call["status"] in ("staged", "denied"):
            return _of_call(call, text)
    return set()


def _of_call(call: dict[str, Any], text: str) -> set[str]:
    if call["name"] in TOOLS:
        return {f"{TOOLS[call['name']]}:{call['arguments']['order_id']}"}
    if call["name"] == "list_my_orders":
        return {"orders"}
    shown = {
        f"product:{label}"
        for product, label in GOODS.items()
        if any(translate(product.name, language) in text for language in LANGUAGES)
    }
    return {"products"} if len(shown) == len(GOODS) else shown


def _opens(text: str, notice: Notice) -> bool:
    return text.startswith(
        tuple(notice.say(each, names="")[:-1] for each in (*LANGUAGES, "ka-Latn"))
    )
