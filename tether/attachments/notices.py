"""What the customer is told of an attachment that the assistant could not take in."""

from collections.abc import Sequence

from tether.attachments.files import Kind
from tether.blocks import Block, TextBlock
from tether.direct import choices
from tether.language.notice import Notice
from tether.tenancy.owners import OwnerKind

MISSED: dict[Kind, Notice] = {
    "photo": Notice(
        en="I can't look at that photo.",
        ka="ამ ფოტოს ვერ ვნახავ.",
        ru="Я не могу посмотреть это фото.",
    ),
    "voice": Notice(
        en="I can't listen to that voice note.",
        ka="ამ ხმოვან შეტყობინებას ვერ მოვუსმენ.",
        ru="Я не могу прослушать это голосовое сообщение.",
    ),
    "document": Notice(
        en="I can't read that document.",
        ka="ამ დოკუმენტს ვერ წავიკითხავ.",
        ru="Я не могу прочитать этот документ.",
    ),
}
WRITE = Notice(
    en="Please tell me about it in writing.",
    ka="გთხოვთ, მთავარი ტექსტად მომწეროთ.",
    ru="Пожалуйста, напишите главное текстом.",
)
WRITE_OR_ASK = Notice(
    en="Tell me about it in writing, or ask for a person, who can open it.",
    ka="მთავარი ტექსტად მომწერეთ, ან მოითხოვეთ ოპერატორი, რომელიც მას გახსნის.",
    ru="Напишите главное текстом или позовите оператора: он сможет открыть файл.",
)
SPOKEN_APPROVAL = Notice(
    en="A voice note can't approve this, since I may have misheard. Please answer in writing.",
    ka="ხმოვანი შეტყობინებით ვერ დაადასტურებთ: შეიძლება არასწორად გავიგო. გთხოვთ, მომწეროთ.",
    ru="Голосом подтвердить нельзя: я могу ослышаться. Пожалуйста, ответьте текстом.",
)


def with_missed(
    blocks: Sequence[Block], missed: Sequence[Kind], owner: OwnerKind, language: str
) -> list[Block]:
    """The answer, with what it leaves out and a person to choose."""
    notices = [*map(MISSED.__getitem__, missed), WRITE if owner == "staff" else WRITE_OR_ASK]
    told = TextBlock(text=" ".join(notice.say(language) for notice in notices))
    # Choices have a person already, and a "1" must stay the answer to a question about actions.
    if any(block.type in ("choices", "action") for block in blocks):
        return [told, *blocks]
    return [*blocks, told, *choices.block([], owner, language)]
