"""What Tether says about an action."""

from tether.actions.views import ActionView
from tether.language.notice import Notice

NOT_YET = Notice(
    en="Nothing has been done yet.",
    ka="ჯერ არაფერი შესრულებულა.",
    ru="Пока ничего не выполнено.",
)
CONFIRM_ONE = Notice(
    en="Shall I go ahead with this? Reply yes or no.",
    ka="შევასრულო? მიპასუხეთ: კი ან არა.",
    ru="Выполнить? Ответьте: да или нет.",
)
CONFIRM_LAST = Notice(
    en="Shall I go ahead with number {number}? Reply yes or no.",
    ka="შევასრულო ნომერი {number}? მიპასუხეთ: კი ან არა.",
    ru="Выполнить номер {number}? Ответьте: да или нет.",
)
CONFIRM_EACH = Notice(
    en="Which of these shall I go ahead with? Reply with a number, all, or no.",
    ka="რომელი შევასრულო? მიპასუხეთ: ნომერი, ყველა ან არა.",
    ru="Что из этого выполнить? Ответьте: номер, все или нет.",
)
REASON = Notice(en="The reason: {reason}", ka="მიზეზი: {reason}", ru="Причина: {reason}")
WITHDRAWN = Notice(
    en="Withdrawn, so it will not be done: {summary}",
    ka="გაუქმდა და აღარ შესრულდება: {summary}",
    ru="Снято и не будет выполнено: {summary}",
)
AWAITS_STAFF = Notice(
    en="This awaits our team's approval. I will write here when they decide.",
    ka="ამას ჩვენი გუნდის დადასტურება სჭირდება. გადაწყვეტილებას აქვე შეგატყობინებთ.",
    ru="Это должна подтвердить наша команда. Я сообщу о решении здесь.",
)
CHANGED = Notice(
    en="This can no longer be done as it was shown. Please ask again: {summary}",
    ka="ამ სახით შესრულება ვეღარ მოხერხდება. გთხოვთ, თავიდან მოითხოვოთ: {summary}",
    ru="В таком виде это уже нельзя выполнить. Пожалуйста, запросите снова: {summary}",
)
DENIED = Notice(
    en="This cannot be done: {summary}\n{reason}",
    ka="ეს ვერ შესრულდება: {summary}\n{reason}",
    ru="Это невозможно выполнить: {summary}\n{reason}",
)
FACTS_CHANGED = Notice(
    en="The details have changed, so nothing was done yet. Please look again: {summary}",
    ka="დეტალები შეიცვალა, ამიტომ ჯერ არაფერი შესრულებულა. გთხოვთ, გადახედოთ: {summary}",
    ru="Данные изменились, поэтому пока ничего не выполнено. Проверьте ещё раз: {summary}",
)
NEEDS_STAFF = Notice(
    en="This now needs our team's approval: {summary}",
    ka="ამას ახლა ჩვენი გუნდის დადასტურება სჭირდება: {summary}",
    ru="Теперь это должна подтвердить наша команда: {summary}",
)
NOT_CHECKED = Notice(
    en="I could not check this just now, so nothing was done. Please try again in a moment.",
    ka="ახლა ვერ გადავამოწმე, ამიტომ არაფერი შესრულებულა. გთხოვთ, ცოტა ხანში სცადოთ.",
    ru="Сейчас не удалось это проверить, поэтому ничего не выполнено. Повторите чуть позже.",
)
NOT_ALLOWED = Notice(
    en="Our rules do not allow this here.",
    ka="ჩვენი წესები ამას აქ არ უშვებს.",
    ru="Наши правила не позволяют сделать это здесь.",
)
NOT_FOUND = Notice(
    en="I found nothing for that. Please check it and try again.",
    ka="ვერაფერი ვიპოვე. გთხოვთ, გადაამოწმოთ და თავიდან სცადოთ.",
    ru="Ничего не найдено. Проверьте данные и попробуйте ещё раз.",
)
BY_OBSTACLE = {
    "lookup_failed": NOT_CHECKED,
    "staff_approval_required": NEEDS_STAFF,
    "facts_changed": FACTS_CHANGED,
}

BY_STATUS = {
    "executing": Notice(
        en="Confirmed. I will write here when it is done: {summary}",
        ka="დადასტურებულია. შესრულებისას აქვე მოგწერთ: {summary}",
        ru="Подтверждено. Я напишу здесь, когда будет готово: {summary}",
    ),
    "succeeded": Notice(en="Done: {summary}", ka="შესრულდა: {summary}", ru="Выполнено: {summary}"),
    "failed": Notice(
        en="This could not be done: {summary}",
        ka="ვერ შესრულდა: {summary}",
        ru="Не удалось выполнить: {summary}",
    ),
    "unknown": Notice(
        en="We could not tell whether this went through. Our team will check: {summary}",
        ka="ვერ დავადგინეთ, შესრულდა თუ არა. ჩვენი გუნდი შეამოწმებს: {summary}",
        ru="Не удалось выяснить, выполнено ли это. Наша команда проверит: {summary}",
    ),
    "rejected": Notice(
        en="Declined, so nothing was done: {summary}",
        ka="უარყოფილია, არაფერი შესრულებულა: {summary}",
        ru="Отклонено, ничего не выполнено: {summary}",
    ),
    "expired": Notice(
        en="Not confirmed in time, so nothing was done: {summary}",
        ka="დროულად არ დადასტურდა, ამიტომ არაფერი შესრულებულა: {summary}",
        ru="Не подтверждено вовремя, поэтому ничего не выполнено: {summary}",
    ),
}


def state(action: ActionView, language: str, obstacle: str | None = None) -> str:
    notice = BY_OBSTACLE.get(obstacle or "") or BY_STATUS[action.status]
    said = notice.say(language, summary=action.summary)
    return f"{said}\n{REASON.say(language, reason=action.reason)}" if action.reason else said
