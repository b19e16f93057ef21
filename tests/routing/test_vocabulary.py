import pytest

from bench.routing import catalog as generated

EVERYDAY = {
    "orders": [
        "სად არის ჩემი შეკვეთა",
        "где мой заказ",
        "sad aris chemi shekveta",
        "gde moy zakaz",
        "ამანათი არ მომსვლია",
        "посылка так и не пришла",
        "my parcel has not come",
        "where is my ordr",
    ],
    "products": ["რა ღირს ეს ნივთი?", "есть ли этот товар в наличии", "ra girs es produqti"],
    "billing": ["ინვოისი გამომიგზავნეთ", "пришлите квитанцию", "I need a receipt"],
    "wallet": ["რამდენია ჩემი ბალანსი", "какой у меня баланс", "balansi mainteresebs"],
    "bookings": ["მაგიდის დაჯავშნა მინდა", "хочу забронировать столик", "chemi javSani sad aris"],
    "subscriptions": ["აბონემენტი როდის მეწურება", "когда закончится подписка"],
    "refunds": ["ფული დამიბრუნეთ", "верните деньги", "I want my money back"],
    "payments": ["ბარათით გადახდა მინდა", "как оплатить картой", "rogor gadavixado baratit"],
    "security": ["პაროლი დამავიწყდა", "забыл пароль", "paroli damaviwyda"],
    "support": ["საჩივარი მაქვს", "хочу оставить жалобу", "problema maqvs"],
}


@pytest.mark.parametrize(("domain", "text"), [(d, t) for d in EVERYDAY for t in EVERYDAY[d]])
def test_everyday_words_reach_an_english_catalog_with_no_lexicon(route, domain, text):
    assert route(text).domains[0] == domain


@pytest.fixture(scope="module")
def terse(conversation):
    tools = [{"name": f"t{n}", "domain": d} for n, d in enumerate(["orders", "returns", "d3"])]
    lexicon = {
        "orders": ["parcel", "shipment", "შეკვეთა"],
        "returns": ["rma"],
        "d3": ["ჯავშანი", "წყალი", "ღამე", "ტომარა", "კვერცხი", "накладная", "gift wrap", "nisia"],
    }
    return conversation(tools, lexicon)


@pytest.mark.parametrize(
    ("text", "domain", "word"),
    [
        ("any news of my shipments?", "orders", "shipments"),
        ("I need an RMA", "returns", "rma"),
        ("is gift wrapping free", "d3", "gift wrapping"),
        ("нет накладной", "d3", "накладной"),
        ("u menya net nakladnoy", "d3", "nakladnoy"),
        *((form, "orders", form) for form in ["შეკვეთის", "შეკვეთაზე", "შეკვეთებისთვის"]),
        *((form, "d3", form) for form in ["ჯავშნის", "ჯავშნები", "წყლით", "ტომრებში"]),
        *(
            (f"sad aris chemi {typed}", "orders", typed.lower())
            for typed in ["shekveta", "sheqveta", "Sekveta", "SekveTa", "shek'veta", "sekveta"]
        ),
        *(
            (f"sad aris chemi {typed}", "d3", typed.lower())
            for typed in [
                *("javSani", "javshani", "wyali", "tsqali", "ts'q'ali", "ghame", "Rame"),
                *("t'omara", "kvertskhi", "kvercxi", "nisia"),
            ]
        ),
        ("rogor gavaketo RMA", "returns", "rma"),
    ],
)
def test_a_keyword_matches_in_every_form_and_spelling(terse, text, domain, word):
    routed = terse(text)
    assert routed.domains[0] == domain
    assert word in routed.matches[domain]


@pytest.mark.parametrize("text", ["who won the game last night", "skazhi mne kak tebya zovut game"])
def test_only_georgian_is_read_as_georgian(terse, text):
    assert terse("es game dzalian grdzelia").domains == ["d3"]
    assert terse(text).domains == []


@pytest.mark.parametrize("word", ["kiln", "pottery", "glaze", "shelf", "celadon", "stoneware"])
def test_vocabulary_comes_from_every_part_of_a_tool_and_the_lexicon_adds_to_it(conversation, word):
    tool = {
        "name": "getKilnSlots",
        "domain": "pottery",
        "description": "When a glaze can be fired.",
        "parameters": {"properties": {"shelf_id": {}, "finish": {"enum": ["celadon"]}}},
    }
    routed = conversation([{"name": "other"}, tool], {"pottery": ["stoneware"]})(f"about my {word}")
    assert (routed.domains, routed.tools[0]) == (["pottery"], "getKilnSlots")


def test_a_keyword_is_never_small_talk(conversation):
    routed = conversation([{"name": "t", "domain": "drinks"}], {"drinks": ["morning"]})("morning")
    assert (routed.intent, routed.domains) == ("question", ["drinks"])


def test_a_preference_may_hold_a_keyword(conversation):
    route = conversation([{"name": "t", "domain": "products"}], {"products": ["price"]})
    routed = route("show prices in dollars")
    assert (routed.intent, routed.matches) == ("preference", {"products": ["prices"]})


def test_domains_come_best_first(route):
    domains = route("is the invoice for my order on my billing statement").domains
    assert domains[0] == "billing"
    assert "orders" in domains


def test_twenty_of_two_thousand_tools_are_offered_best_first(conversation):
    route = conversation([tool.model_dump() for tool in generated(2_000)])
    tools = route("please export the warranty file").tools
    assert (len(tools), tools[0]) == (20, "export_warranty_file")
    assert route("grandma's porcelain teapot came without its warranty").domains[0] == "warranty"


def test_rank_orders_tools_for_a_message_out_of_scope_too(route):
    ranked = route.router.rank("tell me a joke", language="en", eligible=route.eligible, limit=50)
    assert set(ranked) == route.eligible
