"""The words of an answer to "shall I?", in every language and spelling, whatever was proposed."""

import re
from enum import Enum, auto

from tether.language.phrases import phrase


class Kind(Enum):
    YES = auto()
    NO = auto()
    NOT = auto()  # Also turns what follows it in its clause.
    KEEP = auto()
    STOP = auto()  # Of a cancellation it may mean yes.
    WAIT = auto()
    VAGUE = auto()
    EMPHASIS = auto()  # Strengthens a yes. Alone it may be irony or a mere nod.
    WISH = auto()
    FILLER = auto()
    PAUSE = auto()
    ALL = auto()
    BOTH = auto()
    ONLY = auto()
    JUST = auto()  # "Only" beside a position, and filler elsewhere.
    POSITION = auto()
    # A proposal's own words.
    VERB = auto()
    NOUN = auto()
    ID = auto()
    VALUE = auto()


_THAT_IS = "(?:that'?s|that is|it'?s|it is|this is|everything is|everything's|all)"

# The longest match counts, and the earlier kind on a tie.
PHRASES = {
    Kind.YES: phrase(
        "yes,? i do|yes+|yeah|yea|yep|yup|confirm(?:ed)?|approved?|agreed?",
        "go ahead|go for it|do it|do so",
        rf"proceed|please do|{_THAT_IS} (?:correct|right)",
        "correct(?! (?:it|that|this|the|my))",  # "Correct it" asks for a change.
        "კი ბატონო|კი|დიახ|ვადასტურებ|დაადასტურეთ?|ვეთანხმები|თანახმა ვარ|(?:ყველაფერი )?სწორია",
        "გააგრძელეთ?|გააკეთეთ?",
        r"(?:ხო|ჰო)(?!\W*(?:ხო|ჰო))",  # "hoho" and "xoxo" are not a yes.
        "да|подтверждаю|согласен|согласна|подтвердить|подтверди(?:те)?",
        "(?:все )?(?:верно|правильно)",
        "(?:с?делай|продолжай|действуй|выполняй)(?:те)?",
    ),
    Kind.NO: phrase(
        "no way|no need|no+|nope|nah|reject|decline|never ?mind|forget (?:about )?it",
        "(?:i've |have )?changed my mind|not now|neither(?: one)?|none",
        "არა|უარს ვამბობ|გადავიფიქრე|არც ?ერთი",
        "нет|неа|отклонить|отклоняю|передумала?|ни (?:один|одного|одно|одну)|никакой",
    ),
    Kind.NOT: phrase(
        "(?:do not|don'?t)(?: need| bother)?|not|no need to",
        "(?:არ|აღარ)(?: არის საჭირო| მჭირდება)?|ნუ",
        "не(?: надо| нужно| стоит)?",
    ),
    Kind.KEEP: phrase(
        "(?:want to |(?:i'd|would) (?:like to|rather) |i'll |will )?(?:keep|leave)"
        "(?: it| them)?(?: as (?:it )?is)?",
        "დატოვეთ?|დარჩეს|იყოს",
        "(?:оставь(?:те)?|оставить|оставлю)(?: как есть)?",
    ),
    Kind.STOP: phrase("cancel|stop|abort", "გაუქმება|სტოპ|გაჩერდით?", "отмена|стоп"),
    Kind.WAIT: phrase(
        "wait|hold on|hang on|not yet|(?:a|one|1) (?:second|sec|moment|minute)",
        "მოიცადეთ?|მოიცათ?|დაიცადეთ?|ჯერ არა",
        "(?:подожди|погоди|постой)(?:те)?|пока нет",
    ),
    Kind.VAGUE: phrase(
        "maybe|perhaps|probably|(?:i'?m |am )?(?:not sure|unsure)|h+m+|u+m+|u+h+|idk|dunno",
        "(?:do not|don'?t) know|guess(?: so)?|think so|let me think|whatever|y|k",
        "ალბათ|არ ვიცი|შეიძლება|იქნებ|ვნახოთ|ჰმ+",
        "может быть|может|наверное?|возможно|не знаю|не уверена?|хм+|ладно|ага|угу",
    ),
    Kind.EMPHASIS: phrase(
        "(?:i'?m |am |for )?sure|of course|okay|ok|alright|all right|absolutely|definitely",
        f"certainly|exactly|indeed|(?:{_THAT_IS} |sounds |looks )?(?:perfect|great|good|fine)",
        "👍|✅|👌",
        "რა თქმა უნდა|კარგია?|კაი|ოკ|აუცილებლად|ნამდვილად|ზუსტად|მშვენიერია",
        "конечно|хорошо|давай(?:те)?|окей|ок|отлично|точно|именно|разумеется",
    ),
    Kind.WISH: phrase(
        "(?:want|(?:i'd|would) like)(?: you)?|you (?:can|may)|let'?s",
        "მინდა|შეგიძლიათ?",
        "хочу|можете|можешь|прошу",
    ),
    Kind.FILLER: phrase(
        "please|pls|plz|kindly|(?:thanks|thank you)(?: (?:so|very) much| a lot)?|thx|sorry",
        "for your (?:help|assistance)|actually|oh|now|right away|anymore|after all",
        "(?:this|that) one|it|that|this|them|the|my|i|me|to|for|with|of|and|number|option",
        "გთხოვთ?|თუ შეიძლება|(?:დიდი )?(?:გმადლობთ?|მადლობა)|ეს|ეგ|ის|ჩემი|მე|და|ახლა|ნომერი",
        "пожалуйста|(?:большое )?спасибо(?: большое)?|благодарю|извините|я|мне|его|ее|их|этот|это",
        "эту|мой|мою|и|за|сейчас|номер|вариант|ничего",
    ),
    Kind.ALL: phrase("all|everything", "ყველაფერი|ყველას?", "все"),
    Kind.BOTH: phrase("both", "ორივეს?", "оба|обе"),
    Kind.ONLY: phrase("only", "მხოლოდ|მარტო", "только"),
    Kind.JUST: phrase("just"),
    # Any other sign, such as a question mark, a quote or a frown, is not accounted for.
    Kind.PAUSE: re.compile(r"[,.;!\n&🙏🙂😊\ufe0f]|[-–—](?!\d)"),
}

_ENDING = "(?:ый|ой|ое|ую|ая)"
ORDINALS = {
    index: phrase(f"(?:{english})(?: one)?", *others)
    for index, (english, *others) in {
        0: ("first|1st", "პირველი", f"перв{_ENDING}"),
        1: ("second|2nd", "მეორე", f"втор{_ENDING}"),
        2: ("third|3rd", "მესამე", "трет(?:ий|ье|ью|ья)"),
        3: ("fourth|4th", "მეოთხე", f"четверт{_ENDING}"),
        4: ("fifth|5th", "მეხუთე", f"пят{_ENDING}"),
        -1: ("last", "ბოლო", "последн(?:ий|ее|юю|яя)"),
    }.items()
}

CORRECTS = phrase(
    r"^\W*(?:no|nope|არა|нет)(?=\s*[,.!:–—-]|\s+#?\d)(?!\W*(?:thank|მადლობ|спасибо))",
    r"^\W*(?:sorry|oops|wait|ბოდიში|უი|ой|извините)\W+(?:it'?s |order )?#?\d+",
    r"i meant?|instead|rather|actually\W+(?:make|change|use|no|it'?s|it is|i want|#?\d+)",
    r"make (?:it|that)|change (?:it|that) to|scratch that|my (?:mistake|bad)|typo|correction",
    r"changed my mind|wrong (?:one|order|number|id)|not (?:that|this)|the other one",
    r"(?:not|не) #?\d+|\d+ (?:კი )?არა",
    r"ნაცვლად|მაგივრად|ვგულისხმობ\w*|ვიგულისხმე|შემეშალა|შევცდი|გადავიფიქრე|(?:ეგ|ეს|ის|კი) არა",
    r"не (?:тот|та|ту|этот|эту)|вместо|имела? в ?виду|ошибся|ошиблась|перепутала?|передумала?",
    r"точнее|вернее",
)
ADDS = phrase(
    r"also|as well|another|additionally|in addition|one more|too(?=\s*(?:[^\w\s]|$|please|thank))",
    # In Latin letters "и" is the English "I", and "და" the Russian yes.
    r"^\W*(?:and|plus|\u0438|\u10d3\u10d0)",
    "ასევე|აგრეთვე|კიდევ?|დამატებით|ესეც|ეგეც|ისიც|მეორეც|შეკვეთაც|\\d+-?ი?ც",
    "еще(?! не| раз| жду)|тоже|также|заодно|вдобавок",
)
