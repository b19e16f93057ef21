"""The storefront's text. It is written in English, and looked up for the other languages."""

from typing import Literal

Language = Literal["en", "ka", "ru"]

LANGUAGES: dict[Language, str] = {"en": "English", "ka": "ქართული", "ru": "Русский"}

# Georgian, then Russian.
_TRANSLATIONS = {
    "Language": ("ენა", "Язык"),
    "Sign in": ("შესვლა", "Войти"),
    "Sign out": ("გასვლა", "Выйти"),
    "Coffee, tea and the things to brew them": (
        "ყავა, ჩაი და ყველაფერი მათ მოსამზადებლად",
        "Кофе, чай и всё, чтобы их заварить",
    ),
    "This shop is make-believe, but its assistant works. Try asking:": (
        "მაღაზია გამოგონილია, ასისტენტი კი ნამდვილად მუშაობს. სცადეთ, ჰკითხეთ:",
        "Магазин вымышленный, а ассистент настоящий. Попробуйте спросить:",
    ),
    "Your orders": ("თქვენი შეკვეთები", "Ваши заказы"),
    "Sign in to see your orders and ask about them.": (
        "შედით, რომ ნახოთ თქვენი შეკვეთები და მათზე იკითხოთ.",
        "Войдите, чтобы увидеть свои заказы и спросить о них.",
    ),
    "On the shelf": ("პროდუქცია", "Товары"),
    "Sold out": ("ამოიწურა", "Нет в наличии"),
    "Refunds and requests for a person wait for staff in Tether's dashboard.": (
        "თანხის დაბრუნებისა და ოპერატორის მოთხოვნები თანამშრომლებს Tether-ის პანელში ელოდება.",
        "Возвраты и просьбы позвать оператора ждут сотрудников в панели Tether.",
    ),
    "Open the dashboard": ("პანელის გახსნა", "Открыть панель"),
    "Processing": ("მუშავდება", "Собирается"),
    "Shipped": ("გზაშია", "В пути"),
    "Delivered": ("ჩაბარდა", "Доставлен"),
    "Cancelled": ("გაუქმდა", "Отменён"),
    "Refunded": ("ანაზღაურდა", "Возвращён"),
    "Gooseneck kettle": ("ჩაიდანი", "Чайник с носиком"),
    "Hand grinder": ("ხელის საფქვავი", "Ручная кофемолка"),
    "Clay mug": ("თიხის ჭიქა", "Глиняная кружка"),
    "Coffee beans, 500 g": ("ყავის მარცვალი, 500 გ", "Кофе в зёрнах, 500 г"),
    "Black tea, 200 g": ("შავი ჩაი, 200 გ", "Чёрный чай, 200 г"),
    "French press": ("ფრენჩ-პრესი", "Френч-пресс"),
    "Where is order 1042?": ("სად არის შეკვეთა 1042?", "Где заказ 1042?"),
    "Cancel order 1043": ("გააუქმეთ შეკვეთა 1043", "Отмените заказ 1043"),
    "I want a refund for order 1038": (
        "დამიბრუნეთ თანხა, შეკვეთა 1038",
        "Верните деньги за заказ 1038",
    ),
    "When do couriers deliver?": ("როდის მუშაობენ კურიერები?", "Когда работают курьеры?"),
    "Do you sell mugs?": ("გაქვთ ჭიქები?", "У вас есть кружки?"),
    "I want to talk to a person": ("ოპერატორთან დამაკავშირეთ", "Позовите оператора"),
}


def translate(text: str, language: Language) -> str:
    georgian, russian = _TRANSLATIONS[text]
    return {"en": text, "ka": georgian, "ru": russian}[language]
