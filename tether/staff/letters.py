"""The words of mail: to staff, in the two languages that a pack may name, and to guests."""

from dataclasses import dataclass

from tether.language.notice import Notice
from tether.staff.links import INVITATION_LIFETIME


@dataclass(frozen=True)
class Letter:
    subject: str
    text: str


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


def write(
    kind: str, language: str | None, *, business: str, link: str, summary: str, minutes: int
) -> Letter:
    letter = _LETTERS[kind][language or "en"]
    # A summary holds a customer's words, which must not pass for Tether's.
    quoted = "\n".join(f"> {line}" for line in summary.splitlines())
    text = letter.text if quoted else letter.text.replace("{summary}\n\n", "")
    return Letter(
        f"{business}: {letter.subject}",
        text.format(summary=quoted, link=link, minutes=minutes, days=INVITATION_LIFETIME.days),
    )
