"""The words of mail: to staff, in the two languages that a pack may name, and to guests."""

from dataclasses import dataclass

from tether.language.notice import Notice
from tether.staff.links import INVITATION_LIFETIME, LIFETIME_MINUTES

MOST_LISTED = 20


@dataclass(frozen=True)
class Letter:
    subject: str
    text: str


@dataclass(frozen=True)
class Item:
    """One thing that a letter is about."""

    link: str
    summary: str

    @property
    def quoted(self) -> str:
        """A summary holds a customer's words, which must not pass for Tether's."""
        return "\n".join(f"> {line}" for line in self.summary.splitlines())


_LETTERS = {
    "approval_needed": {
        "en": Letter(
            "An action needs your approval",
            "This action is waiting for a decision by staff:\n\n{summary}\n\n"
            "Approve or reject it in the dashboard. Opening the link decides nothing.\n\n{link}",
        ),
        "ka": Letter(
            "მოქმედება თქვენს დადასტურებას ელოდება",
            "ეს მოქმედება თანამშრომლის გადაწყვეტილებას ელოდება:\n\n{summary}\n\n"
            "დაადასტურეთ ან უარყავით მართვის პანელში. ბმულის გახსნით არაფერი დასტურდება.\n\n{link}",
        ),
    },
    "outcome_unknown": {
        "en": Letter(
            "An action's outcome is unknown",
            "Tether cannot tell whether your system carried this out, and will not try again:"
            "\n\n{summary}\n\nCheck in your system, then record the outcome here:\n\n{link}",
        ),
        "ka": Letter(
            "მოქმედების შედეგი უცნობია",
            "უცნობია, შეასრულა თუ არა თქვენმა სისტემამ ეს მოქმედება. ხელახლა აღარ გაიგზავნება:"
            "\n\n{summary}\n\nშეამოწმეთ თქვენს სისტემაში და შედეგი აქ მიუთითეთ:\n\n{link}",
        ),
    },
    "handoff": {
        "en": Letter(
            "A customer is waiting for a person",
            "A conversation was handed to staff, and waits for a reply."
            "\n\n{summary}\n\nRead it and reply here:\n\n{link}",
        ),
        "ka": Letter(
            "მომხმარებელი თანამშრომელს ელოდება",
            "საუბარი თანამშრომლებს გადმოეცა და პასუხს ელოდება."
            "\n\n{summary}\n\nწაიკითხეთ და უპასუხეთ აქ:\n\n{link}",
        ),
    },
    "model_refuses": {
        "en": Letter(
            "Your model is not answering",
            "The provider of your own model refuses its key, or the account is out of credit."
            " See which, and mend it, here:\n\n{link}",
        ),
        "ka": Letter(
            "თქვენი მოდელი არ პასუხობს",
            "თქვენი მოდელის პროვაიდერი გასაღებს არ იღებს, ან ანგარიშზე თანხა ამოიწურა."
            " მიზეზი ნახეთ და გამოასწორეთ აქ:\n\n{link}",
        ),
    },
    "invitation": {
        "en": Letter(
            "You are invited to the support dashboard",
            "You have been added to the staff who answer customers. Open this link to sign in."
            " It works once, for {days} days.\n\n{link}\n\n"
            "After that, the same page mails you a new link whenever you ask.",
        ),
        "ka": Letter(
            "მოწვევა მხარდაჭერის პანელში",
            "თქვენ დაგამატეს თანამშრომლებში, რომლებიც მომხმარებლებს პასუხობენ. შესასვლელად გახსენით"
            " ეს ბმული. ის ერთჯერადია და {days} დღე მოქმედებს.\n\n{link}\n\n"
            "შემდეგ ახალი ბმულის მოთხოვნა იმავე გვერდზე ნებისმიერ დროს შეგიძლიათ.",
        ),
    },
    "sign_in": {
        "en": Letter(
            "Your sign-in link",
            "Open this link to sign in to the dashboard. It works once, for {minutes} minutes."
            "\n\n{link}\n\nIf you did not ask for it, ignore this mail.",
        ),
        "ka": Letter(
            "შესასვლელი ბმული",
            "მართვის პანელში შესასვლელად გახსენით ეს ბმული. ის ერთჯერადია და {minutes} წუთი"
            " მოქმედებს.\n\n{link}\n\nთუ ბმული არ მოგითხოვიათ, ეს წერილი უგულებელყავით.",
        ),
    },
}
_SUBJECTS_OF_MANY = {
    "approval_needed": {
        "en": "{count} actions need your approval",
        "ka": "{count} მოქმედება თქვენს დადასტურებას ელოდება",
    },
    "outcome_unknown": {
        "en": "The outcomes of {count} actions are unknown",
        "ka": "{count} მოქმედების შედეგი უცნობია",
    },
    "handoff": {
        "en": "{count} customers are waiting for a person",
        "ka": "{count} მომხმარებელი თანამშრომელს ელოდება",
    },
}
_TEXT_OF_MANY = {
    "en": "These came close together, so they share one letter. Some may have been seen to"
    " already. All that still wait are here:\n\n{link}\n\n{items}",
    "ka": "ეს შეტყობინებები ზედიზედ მოვიდა, ამიტომ ერთ წერილშია. ზოგი შესაძლოა უკვე განხილულია."
    " ყველა, რაც ჯერ კიდევ ელოდება, აქ არის:\n\n{link}\n\n{items}",
}
_MORE = {"en": "And {count} more.", "ka": "და კიდევ {count}."}
_REPLY_SUBJECT = Notice(
    en="{business}: A reply to your chat",
    ka="{business}: პასუხი თქვენს მიმოწერაზე",
    ru="{business}: Ответ в вашем чате",
)
_REPLY_FOOTER = Notice(
    en="This address was left in a chat with {business}. To answer, go back to that chat."
    " If it was not you, ignore this mail.",
    ka="ეს მისამართი ჩატში დატოვეს ({business}). საპასუხოდ იმავე ჩატს დაუბრუნდით."
    " თუ ეს თქვენ არ ყოფილხართ, წერილი უგულებელყავით.",
    ru="Этот адрес оставили в чате ({business}). Чтобы ответить, вернитесь в тот же чат."
    " Если это были не вы, не обращайте внимания на письмо.",
)


def reply(text: str, language: str, *, business: str) -> Letter:
    """The address may be a stranger's, so it has no word of the guest's and no way to the chat."""
    footer = _REPLY_FOOTER.say(language, business=business)
    return Letter(_REPLY_SUBJECT.say(language, business=business), f"{text}\n\n-- \n{footer}")


def write(kind: str, language: str | None, item: Item, *, business: str) -> Letter:
    letter = _LETTERS[kind][language or "en"]
    text = letter.text if item.quoted else letter.text.replace("{summary}\n\n", "")
    lifetimes = {"minutes": LIFETIME_MINUTES, "days": INVITATION_LIFETIME.days}
    return Letter(
        f"{business}: {letter.subject}",
        text.format(summary=item.quoted, link=item.link, **lifetimes),
    )


def write_many(
    kind: str, language: str | None, items: list[Item], *, business: str, link: str
) -> Letter:
    language = language or "en"
    listed = [f"{item.quoted}\n{item.link}".lstrip() for item in items[:MOST_LISTED]]
    if len(items) > MOST_LISTED:
        listed.append(_MORE[language].format(count=len(items) - MOST_LISTED))
    subject = _SUBJECTS_OF_MANY[kind][language].format(count=len(items))
    text = _TEXT_OF_MANY[language].format(link=link, items="\n\n".join(listed))
    return Letter(f"{business}: {subject}", text)
