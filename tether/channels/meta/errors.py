"""What Meta's error codes mean. Its own words are not passed on, as they may quote a message."""

from collections.abc import Mapping
from typing import Any

from tether.channels.platform import Broken, Failure, Later, Refused

# WhatsApp's have six digits. For Messenger and Instagram, a subcode of seven says more.
WINDOW_CLOSED = {131047, 2018278, 2018065, 2534022}
UNREACHABLE = {551, 131021, 131026, 131050, 130472, 1545041, 2018001, 2018108, 2534014}
NOT_A_TESTER = {131030, 2018028}
TOO_FAST = {4, 17, 32, 613, 80002, 80006, 80007, 130429, 131056}
PASSING = {1, 2, 1200, 131000, 131016, 131057, 133004}
BAD_TOKEN = {0, 102, 190}
NOT_PERMITTED = {3, 10, 131005, *range(200, 300)}
RESTRICTED = {368, 131031, 131037, 131042, 131045, 131048, 133010}
NO_SUCH_OBJECT = (100, 33)

PAIR_LIMIT, PAIR_SECONDS = 131056, 6  # WhatsApp's pace for one recipient, once a burst is spent.


def failure(error: Mapping[str, Any], status: int, headers: Mapping[str, str]) -> Failure:
    code, subcode = _number(error.get("code")), _number(error.get("error_subcode"))
    codes = {code, subcode}
    cited = f"Meta's error {code}" + (f"/{subcode}" if subcode else "")
    if codes & WINDOW_CLOSED:
        return Refused(
            "window_closed",
            "Meta allows a reply only within 24 hours of the customer's last message. "
            "Reach them another way, or wait until they write.",
        )
    if codes & UNREACHABLE:
        return Refused("blocked", f"The customer has blocked you, or cannot be reached ({cited}).")
    if codes & NOT_A_TESTER:
        return Refused("not_live", "The Meta app may write only to its testers. Publish it.")
    if code in TOO_FAST or status == 429:
        pause = _number(headers.get("retry-after")) or (
            PAIR_SECONDS if code == PAIR_LIMIT else None
        )
        return Later("rate_limited", f"Meta asks for a slower pace ({cited}).", pause)
    if code in BAD_TOKEN or status == 401:
        return Broken("bad_token", "The access token is wrong or has expired. Paste a new one.")
    if code in NOT_PERMITTED:
        return Broken(
            "not_permitted",
            f"The access token lacks a permission ({cited}). Make one that may send messages.",
        )
    if code in RESTRICTED:
        return Broken(
            "restricted",
            f"Meta does not let this account send ({cited}). Meta Business Suite says why.",
        )
    if "appsecret_proof" in str(error.get("message")):
        return Broken("bad_app_secret", "The app secret is not that of the access token's app.")
    if code in PASSING or error.get("is_transient") or status >= 500:
        return Later("unavailable", f"Meta is out of order ({cited}).")
    if (code, subcode) == NO_SUCH_OBJECT:
        return Refused("unknown_id", "Meta does not know that id, or the token is for another.")
    return Refused("refused", f"The request was refused ({cited}).")


def _number(given: object) -> int | None:
    return int(str(given)) if str(given).isdecimal() else None
