"""How the demo answers shoppers' first messages with no model.

`python -m bench.direct [fresh|tuning] [--misses]`. A line of a set has the language, the sender,
the message, and the answers that would be right. A model wrote and labelled both sets.
"""

import argparse
import asyncio
import csv
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx2

from bench.direct.labelling import labels_of
from bench.rig.deployment import ADMIN_KEY, deployment
from demo import launch
from demo.store import DEMO_CUSTOMER

VERDICTS = ("at once", "after a tap", "a person offered", "unsure", "wrong")


@dataclass
class Shopper:
    http: httpx2.AsyncClient
    headers: dict[str, str]
    _taps: dict[str, set[str]] = field(default_factory=dict)

    async def judge(self, message: str, right: set[str]) -> str:
        answer = await self._say(message)
        said, options = labels_of(answer), _options(answer)
        if said & right:
            return "at once"
        if said - {"nothing", "greeting"}:
            return "wrong"
        for number, option in enumerate(options[:-1], 1):
            if await self._tap(message, number, option) & right:
                return "after a tap"
        return "a person offered" if options and "person" in right else "unsure"

    async def _tap(self, message: str, number: int, option: str) -> set[str]:
        if option not in self._taps:
            session_id = (await self._say(message))["session_id"]
            self._taps[option] = labels_of(await self._say(str(number), session_id))
        return self._taps[option]

    async def _say(self, prompt: str, session_id: str | None = None) -> dict[str, Any]:
        body = {"prompt": prompt, "session_id": session_id, "evaluation": True}
        sent = await self.http.post("/v1/chat", json=body, headers=self.headers)
        return sent.raise_for_status().json()


def _options(answer: dict[str, Any]) -> list[str]:
    return [option["message"] for block in answer["blocks"] for option in block.get("options", ())]


async def measure(url: str, folder: Path, lines: list[list[str]], *, misses: bool) -> None:
    async with (
        launch.running(url, ADMIN_KEY, folder) as shop,
        httpx2.AsyncClient(base_url=url, timeout=60, trust_env=False) as http,
    ):
        key = {"X-Api-Key": shop.settings["TETHER_API_KEY"]}
        path = f"/v1/admin/tenants/{(await http.get('/v1/tenant', headers=key)).json()['id']}"
        unlimited = {"limits": {"owner_turns_per_minute": 100_000}}
        await http.patch(path, json=unlimited, headers={"X-Api-Key": ADMIN_KEY})
        while "indexing" in (await http.get("/v1/knowledge", headers=key)).text:  # noqa: ASYNC110
            await asyncio.sleep(0.2)
        made = await http.post(
            "/v1/customer-tokens", json={"customer_id": DEMO_CUSTOMER}, headers=key
        )
        token = {"X-Tether-Customer-Token": made.json()["token"]}
        shoppers = {"visitor": Shopper(http, key), "customer": Shopper(http, key | token)}

        counts: Counter[tuple[str, str]] = Counter()
        for language, sender, message, right in lines:
            verdict = await shoppers[sender].judge(message, set(right.split(",")))
            counts.update([(language, verdict), ("all", verdict)])
            if misses and verdict in ("unsure", "wrong"):
                print(f"{verdict}: {message} ({right})")
    print(" " * 8, *(f"{verdict:>17}" for verdict in VERDICTS))
    for language in [*dict.fromkeys(line[0] for line in lines), "all"]:
        print(f"{language:8}", *(f"{counts[language, verdict]:17}" for verdict in VERDICTS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", default="fresh", choices=["fresh", "tuning"])
    parser.add_argument("--misses", action="store_true")
    asked = parser.parse_args()
    text = Path(__file__).with_name(f"{asked.set}.tsv").read_text("utf-8")
    lines = list(csv.reader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
    with tempfile.TemporaryDirectory() as folder, deployment(Path(folder), None) as deployed:
        deployed.up()
        asyncio.run(measure(deployed.url, Path(folder), lines, misses=asked.misses))


if __name__ == "__main__":
    main()
