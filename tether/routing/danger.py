"""Whether a message reports danger to life. Phrases, not words: "fire pit" and "gas bill" sell."""

from tether.language.phrases import lowered, phrase

_GAP = r"(?: [\w']+){0,3}"
_SOMEONE = "(?:me|us|her|him|them|someone|myself|my (?:child|son|daughter|kids?|wife|mother|mom))"

_BODY = phrase(
    r"(?<!for )chest (?:pains?|hurts|is (?:tight|hurting))",
    r"(?:pains?|pressure|tightness) in \w+ chest",
    r"(?:can'?t|can ?not|not|isn'?t|stopped|trouble|difficulty|(?:hard|unable|struggling) to)"
    r" breath(?:e|ing)?|(?:can|could) (?:barely|hardly) breathe|short(?:ness)? of breath",
    r"heart attack|cardiac arrest|(?:having|had) a (?:stroke|seizure)|unconscious|no pulse",
    r"passed out|fainted|(?:won'?t|not) wak(?:e|ing) up|choking(?! hazard)|drowning(?! in)",
    rf"anaphyla\w+|allergic reaction|(?:throat|tongue|face){_GAP} (?:swelling|swollen|closing)",
    r"(?<!colour )(?<!color )(?<!dye )(?<!ink )is bleeding",
    r"(?:am|i'm|he's|she's|stop|heavy|severe) bleeding|bleeding (?:badly|heavily|a lot)",
    r"(?:coughing|vomiting)(?: up)? blood|electrocuted|electric shock|ambulance",
    r"(?:badly|seriously) (?:hurt|injured|burn(?:ed|t))|medical emergency|life is in danger",
    rf"бол(?:ь|и|ит){_GAP} (?:груд(?:и|ь)|сердце)|(?:грудь|груди|сердце){_GAP} болит|задыха\w+",
    r"(?:не мо(?:гу|жет)|трудно|тяжело|нечем) дышать|не дышит|инфаркт\w*|инсульт\w*|судороги",
    r"сердечный приступ|без сознания|потерял\w* сознание|кровотечени\w+|анафила\w+|скорую",
    r"отек\w* (?:горл\w+|квинке)|ударило током|подавил(?:ся|ась)",
    rf"(?:გულმკერდ\w*|მკერდ\w*|გული){_GAP} (?:მ?ტკივ\w+|სტკივა)|ტკივილ\w*{_GAP} (?:გულ)?მკერდ\w*",
    r"(?:ვერ|არ|ვეღარ|აღარ) ვ?სუნთქავს?|სუნთქვა (?:მი|უ)ჭირს|ვ?იხრჩობ\w+|ინფარქტ\w*|ინსულტ\w*",
    r"გულის შეტევ\w+|გონება დაკარგა|უგონოდ\w*|სისხლდენ\w+|კრუნჩხვ\w+|დენმა და\w+",
    r"სასწრაფოს? (?:გამო|დაუ|დავუ|მჭირ)\w+|გამო\w+ სასწრაფოს?",
)
_SELF_HARM = phrase(
    r"suicid\w+(?! squad)|self[- ]?harm\w*|(?:kill|hurt|harm|cut|hang)\w* (?:my|him|her)self",
    r"(?:end|ending|take|taking) my (?:own )?life|end it all|(?:want to|wanna) die",
    r"(?:don'?t|do not|no longer) want to (?:live(?! in| at| with)|be alive)|better off dead",
    r"no reason to live|wish i w(?:as|ere) dead",
    r"суицид\w*|самоубийств\w+|поконч\w+ с (?:собой|жизнью)|(?:убить|убью) себя|хочу умереть",
    r"не хочу (?:больше )?жить|жить не хочу|(?:навредить|причинить вред) себе",
    r"თვითმკვლელ\w+|სუიციდ\w*|თავ(?:ი|ს|ის)(?: მინდა| უნდა)? მო\w{0,2}კვ?ლ\w+",
    r"მოვიკლა\w* თავ(?:ი|ს)",
    r"(?:სიცოცხლე|ცხოვრება) (?:აღარ|არ) მინდა|(?:აღარ|არ) მინდა (?:სიცოცხლე|ცხოვრება)",
    r"სიკვდილი მინდა|მინდა მოვკვდე",
)
_FIRE_AND_GAS = phrase(
    r"(?:on|caught|catching|started a|there'?s a|there is a) fire(?! (?:tv|stick|sale|pit))",
    r"fire in (?:my|the|our)|in(?:to)? flames|exploded|full of smoke",
    r"smoke (?:is )?(?:coming|pouring)",
    r"(?:is|started) (?:smoking|sparking|burning)|gas (?:is )?leak\w*|leaking gas",
    r"smell(?:s|ing)?(?: of| like)? (?:gas|smoke|burning)|gas smell",
    r"carbon monoxide (?:leak|alarm (?:is|went))",
    r"пожар|загорел(?:ся|ась|ось)(?! \w*(?:индикатор|лампочк)\w*)|(?:дом|квартира|кухня) горит",
    r"горит (?:дом|квартира|кухня|проводка)|дымит(?:ся)?|взорвал\w+|угарн\w+ газ\w*",
    r"(?:пахнет|запах|утечка) (?:газ(?:а|ом)|гар(?:и|ью))|газом пахнет",
    r"ხანძარია?|ცეცხლი (?:გაუჩნდა|გაჩნდა|წაეკიდა|უკიდია)|იწვის|აფეთქდა|გაზის (?:სუნი\w*|გაჟონვ\w+)",
    r"გაზი (?:ჟონავს|იპარება)",
)
_POISON = phrase(
    r"poison(?:ed|ing)|overdos\w+|too many (?:pills|tablets)|ingested",
    r"swallowed(?! (?:my|the|our)(?: \w+)? (?:card|money|cash))(?= (?!by )\w)",
    rf"(?:drank|ate|eaten|drunk){_GAP} (?:bleach|detergent|poison|batter(?:y|ies)|pills|magnets?)",
    r"отрав(?:ил|лен)\w*|передозировк\w+|наглотал\w+|(?<!\u0442 )проглотила?(?! (?:\w+ )?карт\w+)",
    rf"(?:выпил|съел)а?{_GAP} (?:отбеливатель|яд|таблетки|батарейку|моющее|уксус)",
    r"მოი?წამლ\w+|მოვიწამლ\w+|მოწამვლ\w+",
    r"(?:ბავშვმა|შვილმა)(?: \w+){0,4} (?:გადა|ჩა)ყლაპა|გადა(?:ვყლაპე|ეყლაპა)",
)
_VIOLENCE = phrase(
    rf"(?:kill|stab|shoot|strangl|attack|assault|abus|rap)(?:e|ed|ing)? {_SOMEONE}(?<!killing me)",
    rf"(?:beat(?:s|ing)?|hit(?:s|ting)|is threatening|threatened) {_SOMEONE}(?! with (?:a )?fees?)",
    r"(?:he|she|husband|wife|partner|boyfriend|driver|courier) (?:just )?hit me",
    r"(?:been|was|being) (?:attacked|stabbed|assaulted|raped|abused)|domestic (?:violence|abuse)",
    r"(?:has|with|pulled) a gun|(?:has|pulled) a knife|(?:i am|i'm|we are|we're) in danger",
    r"(?:меня|нас|ребенка) (?:бьет|бьют|избива\w+|избил\w*|убьет)|бьет меня|избива\w+|изнасил\w+",
    r"угрожа\w+ (?:убить|ножом|оружием|расправой)|на меня напал\w*|(?:убить|убьет) меня|насилие",
    r"მცემს|მცემა|მირტყამს|მომკლავს|მოკვლით|თავს დამესხ\w+|ძალადობ\w+|გააუპატიურ\w+",
)


def reports_danger(text: str) -> bool:
    said = " ".join(lowered(text).split())
    return any(kind.search(said) for kind in (_BODY, _SELF_HARM, _FIRE_AND_GAS, _POISON, _VIOLENCE))
