"""Whom a command speaks for. The secret key vouches for them."""

from dataclasses import dataclass
from typing import Annotated, Self

import typer

from cli.client import Client

SPELLINGS = "customer:ID, staff, staff:ID or visitor"
STAFF_ID = "cli"


@dataclass(frozen=True)
class Speaker:
    kind: str
    id: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        kind, _, id = (part.strip() for part in text.partition(":"))
        match kind.lower(), id:
            case "visitor", "":
                return cls("visitor")
            case "staff", _ if id.isascii() and id.isprintable():  # It travels in a header.
                return cls("staff", id or STAFF_ID)
            case "customer", _ if id:
                return cls("customer", id)
        raise ValueError(f"write {SPELLINGS}, with a staff id in ASCII")

    @classmethod
    def default(cls, client: Client) -> Self:
        customer = client.variables.get("TETHER_CUSTOMER_ID")
        return cls("customer", customer) if customer else cls("staff", STAFF_ID)

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}" if self.id else self.kind

    def headers(self, client: Client) -> dict[str, str]:
        if self.kind == "customer":
            issued = client.request("POST", "/v1/customer-tokens", json={"customer_id": self.id})
            return {"X-Tether-Customer-Token": issued["token"]}
        return {"X-Tether-User-Id": self.id} if self.kind == "staff" else {}


def _flag(text: str) -> Speaker:
    try:
        return Speaker.parse(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def as_option(default: str) -> object:
    return typer.Option(
        "--as", parser=_flag, metavar="WHO", help=f"{SPELLINGS}. Default: {default}."
    )


As = Annotated[Speaker | None, as_option("the customer in TETHER_CUSTOMER_ID, or else staff")]
