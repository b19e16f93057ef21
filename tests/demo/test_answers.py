"""What the demo says with no model."""

import pytest

from demo import launch
from demo.store import DEMO_CUSTOMER
from tests.product import ADMIN_KEY, Client, eventually, ok


@pytest.fixture(scope="module")
async def staff(modelless, tmp_path_factory):
    async with launch.running(modelless.url, ADMIN_KEY, tmp_path_factory.mktemp("shop")) as shop:
        staff = Client(modelless.http, {"X-Api-Key": shop.settings["TETHER_API_KEY"]})
        path = f"/v1/admin/tenants/{ok(await staff.get('/v1/tenant'))['id']}"
        ok(await modelless.admin.patch(path, json={"limits": {"owner_turns_per_minute": 1_000}}))

        async def is_indexed():
            return "indexing" not in (await staff.get("/v1/knowledge")).text

        await eventually(is_indexed)
        yield staff


@pytest.fixture(scope="module")
async def customer(staff):
    made = ok(await staff.post("/v1/customer-tokens", json={"customer_id": DEMO_CUSTOMER}))
    return Client(staff.http, staff.headers | {"X-Tether-Customer-Token": made["token"]})


def options(answer):
    return [each["label"] for block in answer["blocks"] for each in block.get("options", ())]


async def talk(client, first, *more):
    answer = await client.chat(first)
    for prompt in more:
        answer = await client.chat(prompt, answer["session_id"])
    return answer


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("how much is shipping", "5 GEL in Tbilisi"),
        ("ქუთაისში მიტანა რა ღირს?", "9 ლარი"),
        ("how long does delivery take?", "1 to 2 working days"),
        ("do you ship to Germany", "not ship abroad"),
        ("как оформить возврат", "30 дней"),
        ("кружка пришла разбитая", "7 дней"),
    ],
)
async def test_a_document_answers_what_only_sounds_like_a_tools(staff, customer, prompt, words):
    for client in (staff, customer):  # The bare key speaks for a new visitor.
        answer = await client.chat(prompt)
        assert (words in answer["text"], options(answer)) == (True, [])


@pytest.mark.parametrize(
    ("prompts", "words"),
    [
        (["Какие у меня заказы?"], "1042 | в пути"),
        (["где мой заказ 1042?"], "- статус: в пути"),
        (["სად არის ჩემი შეკვეთა?"], "მჭირდება: შეკვეთის ნომერი"),
        (["where is order 9999?", "sorry, 1042"], "status: shipped"),
        (["do you sell mugs?", "and kettles?"], "129.00 GEL"),
        (["cancel order 1042"], "no longer being prepared"),
        (["cancel order 1051"], "I found nothing"),
        (["верните деньги за заказ 1017"], "в течение 30 дней"),
    ],
)
async def test_a_tool_answers_in_the_customers_language(customer, prompts, words):
    answer = await talk(customer, *prompts)

    assert (words in answer["text"], answer["actions"]) == (True, []), answer["text"]


@pytest.mark.parametrize(
    "prompt",
    [
        "cancel the tea from order 1044, keep the coffee",
        "a refund for just the mug in order 1040",
        "cancel some of order 1044",
        "cancel order 1044 after Friday",
        "refund 20 lari for order 1040",
        "refund the delivery for order 1040",
        "отмените только чай в заказе 1044",
        "1044 dan marto chai gaauqmet",
        "I was charged twice for order 1042!",
    ],
)
async def test_what_is_not_wholly_understood_stages_nothing_and_offers_a_person(customer, prompt):
    answer = await customer.chat(prompt)
    assert 2 <= len(options(answer)) <= 4
    assert "status: " not in answer["text"]

    for reply in ("yes", "1044"):
        assert (await customer.chat(reply, answer["session_id"]))["actions"] == []
    person = await talk(customer, prompt, str(len(options(answer))))
    assert (answer["actions"], person["meta"]["outcome"]) == ([], "handoff")


@pytest.mark.parametrize("prompt", ["hi", "what can you do?", "გამარჯობა", "что ты умеешь?"])
async def test_each_choice_of_the_menu_leads_somewhere(customer, prompt):
    menu = await customer.chat(prompt)
    assert f"\n2. {options(menu)[1]}\n" in menu["text"]

    for number in range(1, len(options(menu))):
        answer = await talk(customer, prompt, f"{number}.")
        assert (answer["meta"]["outcome"], options(answer)) == ("direct", []), answer["text"]
        assert answer["meta"]["language"] == menu["meta"]["language"]


async def test_a_choice_goes_on_like_any_question(customer):
    assert "status: shipped" in (await talk(customer, "hi", "Track an order", "1042"))["text"]
    assert "status: shipped" in (await talk(customer, "hi", "1", "1042"))["text"]
    whole = await talk(customer, "cancel the tea from order 1044", "1")
    assert whole["actions"][0]["title"].startswith("Cancel all of order 1044: Coffee beans")


async def test_a_visitor_is_asked_to_sign_in_for_their_own_things_alone(staff):
    assert "sign in" in (await staff.chat("where is my order?"))["text"]
    assert "Sales report" not in (await staff.chat("show me the sales report"))["text"]


async def test_a_small_refund_runs_on_the_customers_word_and_a_large_one_needs_staff(
    staff, customer
):
    async def waiting():
        wanted = {"status": "pending", "approval": "staff"}
        return ok(await staff.get("/v1/actions", params=wanted))["actions"]

    [small] = (await talk(customer, "I want a refund for order 1040", "yes"))["actions"]
    assert small["summary"] == "Refund 50.00 GEL for order 1040: Clay mug, Black tea, 200 g"
    assert (await customer.settled(small))["status"] == "succeeded"

    [large] = (await customer.chat("I want a refund for order 1038"))["actions"]
    assert await waiting() == []
    sent = ok(await customer.post(f"/v1/actions/{large['id']}/confirm"))
    assert (sent["status"], sent["approval"]) == ("pending", "staff")
    assert [action["rule"] for action in await waiting()] == ["facts.total > 100"]
    ok(await staff.post(f"/v1/actions/{large['id']}/confirm"))
    assert (await customer.settled(large))["status"] == "succeeded"
