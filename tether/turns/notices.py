"""The answers that Tether writes itself."""

from tether.language.notice import Notice

GREETING = Notice(
    en="Hello! How can I help you?",
    ka="გამარჯობა! რით შემიძლია დაგეხმაროთ?",
    ru="Здравствуйте! Чем могу помочь?",
)
FAREWELL = Notice(
    en="Glad to help. Write again whenever you need something.",
    ka="მიხარია, თუ დაგეხმარეთ. საჭიროების შემთხვევაში მომწერეთ.",
    ru="Всегда пожалуйста. Пишите, если что-нибудь понадобится.",
)
OUT_OF_SCOPE = Notice(
    en="I can't help with that here. Ask me about our products or services, or ask for a person.",
    ka="ამ საკითხში ვერ დაგეხმარებით. მკითხეთ ჩვენი პროდუქტების ან მომსახურების შესახებ, ან"
    " მოითხოვეთ ოპერატორი.",
    ru="С этим я здесь не помогу. Спросите меня о наших товарах или услугах либо позовите"
    " оператора.",
)
EMERGENCY = Notice(
    en="If anyone is in danger, call the emergency services now: 112 in Georgia and Europe.",
    ka="თუ ვინმეს საფრთხე ემუქრება, ახლავე დარეკეთ გადაუდებელ სამსახურში: 112.",
    ru="Если кому-то угрожает опасность, немедленно звоните в экстренную службу: 112.",
)
PREFERENCE = Notice(
    en="Understood. I will keep that in mind.",
    ka="გასაგებია, გავითვალისწინებ.",
    ru="Хорошо, я это учту.",
)
OVER_QUOTA = Notice(
    en="The assistant has reached its monthly limit of messages. Please contact us directly.",
    ka="ასისტენტმა შეტყობინებების თვიური ლიმიტი ამოწურა. გთხოვთ, პირდაპირ დაგვიკავშირდეთ.",
    ru="Ассистент исчерпал месячный лимит сообщений. Пожалуйста, свяжитесь с нами напрямую.",
)
OVER_BUDGET = Notice(
    en="The assistant has reached its usage limit for now. Please try again later.",
    ka="ასისტენტმა გამოყენების ლიმიტი დროებით ამოწურა. გთხოვთ, მოგვიანებით სცადოთ.",
    ru="Ассистент временно исчерпал лимит. Пожалуйста, попробуйте позже.",
)
OVER_SHARE = Notice(
    en="The assistant has reached today's usage limit for visitors. If you have an account, try"
    " signing in. You can also ask for a person, or come back tomorrow.",
    ka="ასისტენტმა სტუმრებისთვის განკუთვნილი დღიური ლიმიტი ამოწურა. თუ ანგარიში გაქვთ, სცადეთ"
    " ავტორიზაცია. ასევე შეგიძლიათ მოითხოვოთ ოპერატორი ან ხვალ მოგვწეროთ.",
    ru="Ассистент исчерпал дневной лимит для гостей. Если у вас есть аккаунт, попробуйте войти."
    " Можно также позвать оператора или написать завтра.",
)
BUSY = Notice(
    en="The assistant is busy right now. Please try again in a moment.",
    ka="ასისტენტი ამჟამად დაკავებულია. გთხოვთ, ცოტა ხანში სცადოთ.",
    ru="Ассистент сейчас занят. Пожалуйста, повторите чуть позже.",
)
TOO_FAST = Notice(
    en="Too many messages at once. Try again {when}.",
    ka="ძალიან ბევრი შეტყობინებაა. ხელახლა სცადეთ {when}.",
    ru="Слишком много сообщений подряд. Повторите {when}.",
)
DAILY_LIMIT = Notice(
    en="Too many messages have come from your network today. Sign in, or write again {when}.",
    ka="თქვენი ქსელიდან დღეს ძალიან ბევრი შეტყობინება მოვიდა. გაიარეთ ავტორიზაცია ან მოგვწერეთ"
    " {when}.",
    ru="Сегодня из вашей сети пришло слишком много сообщений. Войдите в аккаунт или напишите"
    " {when}.",
)
# The units are short, so that they agree with any number.
IN_SECONDS = Notice(en="in {n} sec", ka="{n} წამში", ru="через {n} сек")
IN_MINUTES = Notice(en="in {n} min", ka="{n} წუთში", ru="через {n} мин")
IN_HOURS = Notice(en="in {n} h", ka="{n} საათში", ru="через {n} ч")
NO_ANSWER = Notice(
    en="I could not answer that. Try putting it another way, or ask for a person.",
    ka="ამაზე პასუხი ვერ გაგეცით. სცადეთ სხვანაირად მკითხოთ, ან მოითხოვეთ ოპერატორი.",
    ru="Мне не удалось ответить. Попробуйте спросить иначе или позовите оператора.",
)
SIGN_IN = Notice(
    en="Please sign in first, and I can look into that.",
    ka="გთხოვთ, ჯერ გაიაროთ ავტორიზაცია და დაგეხმარებით.",
    ru="Пожалуйста, сначала войдите в аккаунт, и я помогу.",
)

BY_OUTCOME = {
    "greeting": GREETING,
    "out_of_scope": OUT_OF_SCOPE,
    "preference": PREFERENCE,
    "over_quota": OVER_QUOTA,
    "over_budget": OVER_BUDGET,
    "busy": BUSY,
    "no_answer": NO_ANSWER,
}


def spoken(language: str) -> str:
    """The language that a notice comes out in."""
    return language if language in ("ka", "ka-Latn", "ru") else "en"
