"""Whether what a visitor has asked for needs an account."""

import re

from models.tables.conversations import Message
from tether.channels.chats import OpenChat
from tether.conversations import messages
from tether.language.detection import detect
from tether.plumbing.db import Database
from tether.profiles import Profiles
from tether.turns import notices

_LINK_COMMAND = re.compile(r"(?<![\w/])/link\b")


async def an_account(db: Database, profiles: Profiles, chat: OpenChat, answer: Message) -> bool:
    """The answer says so, or a tool that only customers have is the clear one for the question."""
    if not chat.can_sign_in or answer.conversation_id != chat.conversation.id:
        return False
    if _LINK_COMMAND.search(answer.text):
        return True
    if answer.text.startswith(notices.SIGN_IN.say(chat.conversation.reply_language)):
        return True
    if answer.turn_id is None:
        return False
    async with db.tenant(chat.tenant.id) as tx:
        said = await messages.of_turn(tx, answer.conversation_id, answer.turn_id)
    question = "\n".join(each.text for each in said if each.role == "user")
    profile = await profiles.current(chat.tenant)
    eligible = profile.eligible("customer", deep=False)
    route = profile.router.route(
        question, language=detect(question), eligible=eligible, previous=None, limit=1
    )
    return route.pick in eligible - profile.eligible("visitor", deep=False)
