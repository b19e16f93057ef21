"""What the writer of a message is told when it is not accepted."""

import math

from tether.packs.pack import Pack
from tether.plumbing.errors import TooFast
from tether.tenancy.callers import Caller
from tether.turns import notices
from tether.turns.route.understanding import Situation, languages


def with_notice(limit: TooFast, prompt: str, caller: Caller, pack: Pack, usual: str) -> TooFast:
    """The same refusal, with words to show. They are in `usual` if the message has no language."""
    owner = caller.owner.kind if caller.owner else "visitor"
    language = languages(prompt, Situation(owner, language=usual), pack).reply
    notice = notices.DAILY_LIMIT if limit.code == "daily_limit" else notices.TOO_FAST
    text = notice.say(language, when=_after(limit.retry_after, language))
    told = TooFast(limit.code, limit.message, limit.retry_after)
    told.details = {"notice": text, "retry_after": limit.retry_after}
    return told


def _after(seconds: int, language: str) -> str:
    """Rounded up, so that whoever waits that long is heard."""
    if seconds <= 60:
        return notices.IN_SECONDS.say(language, n=seconds)
    if seconds <= 3600:
        return notices.IN_MINUTES.say(language, n=math.ceil(seconds / 60))
    return notices.IN_HOURS.say(language, n=math.ceil(seconds / 3600))
