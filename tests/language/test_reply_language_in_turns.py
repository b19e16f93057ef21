import pytest

from tests.product import eventually, ok
from tether.language.reply import instruction

GEORGIAN = "სად არის ჩემი შეკვეთა?"
LATIN_GEORGIAN = "sad aris chemi shekveta?"
RUSSIAN = "Где мой заказ?"
ENGLISH = "Where is my order?"


async def set_prompts(tenant, **prompts):
    ok(await tenant.put("/v1/domain-pack", json={"prompts": prompts}))


def languages(answer):
    return answer["meta"]["language"]["detected"], answer["meta"]["language"]["reply"]


async def test_a_number_keeps_the_customers_language_whatever_the_shop_writes_in(shop, provider):
    tone = "უპასუხე თბილად და მოკლედ."
    await set_prompts(shop, tone=tone)
    document = {"title": "შეკვეთა", "text": "შეკვეთა 1042 და სხვები ორ დღეში იგზავნება."}
    path = f"/v1/knowledge/{ok(await shop.post('/v1/knowledge', json=document))['id']}"

    async def is_indexed():
        return ok(await shop.get(path))["status"] == "ready"

    await eventually(is_indexed)

    first = await shop.customer().chat(RUSSIAN)
    second = await shop.customer().chat("1042", first["session_id"])
    assert languages(first) == languages(second) == ("ru", "ru")
    assert len(provider.requests) == 2
    for request in provider.requests:
        assert tone in request.text
        assert instruction("ru") in request.text


@pytest.mark.parametrize(
    ("prompts", "text", "detected", "reply"),
    [
        ({}, GEORGIAN, "ka", "ka"),
        ({}, LATIN_GEORGIAN, "ka-Latn", "ka-Latn"),
        ({}, "gde moy zakaz?", "ru-Latn", "ru"),
        ({}, "¿Dónde está mi pedido?", "other", "other"),
        ({"latinGeorgianReply": "georgian"}, LATIN_GEORGIAN, "ka-Latn", "ka"),
        ({"replyLanguage": "ka"}, RUSSIAN, "ru", "ka"),
        ({"replyLanguage": "ka"}, f"{RUSSIAN} Отвечай по-английски", "ru", "en"),
    ],
)
async def test_the_decision_is_reported_and_stated_to_the_model(
    shop, provider, prompts, text, detected, reply
):
    await set_prompts(shop, **prompts)
    routed = ok(await shop.post("/v1/route", json={"prompt": text}))
    assert routed["language"] == {"detected": detected, "reply": reply}
    assert languages(await shop.customer().chat(text)) == (detected, reply)
    [request] = provider.requests
    assert instruction(reply) in request.text
    assert request.prompt.endswith(text)


async def test_each_message_is_mirrored_until_the_pack_changes(shop):
    customer = shop.customer()
    assert languages(await customer.chat(ENGLISH, "one"))[1] == "en"
    assert languages(await customer.chat(GEORGIAN, "one"))[1] == "ka"
    await set_prompts(shop, replyLanguage="ru")
    assert languages(await customer.chat(GEORGIAN, "one"))[1] == "ru"


async def test_replies_without_a_model_follow_the_same_decision(shop, provider):
    async def greeting(text):
        answer = await shop.visitor().chat(text)
        assert answer["meta"]["outcome"] == "greeting"
        return answer["text"]

    said = [await greeting(text) for text in ("hello", "გამარჯობა", "gamarjoba", "привет")]
    assert len(set(said)) == 4
    assert [text.isascii() for text in said] == [True, False, True, False]
    await set_prompts(shop, replyLanguage="ru")
    assert await greeting("hello") == said[3]
    await shop.customer().chat("reply in German")
    assert (await shop.customer().chat("привет"))["text"] == said[0]
    assert provider.requests == []


async def test_the_packs_messages_are_one_string_for_every_language(shop):
    pack = {"outOfScopeMessage": "Orders {only}.", "handoffMessage": "ველოდებით კოლეგას."}
    ok(await shop.put("/v1/domain-pack", json=pack))
    for text in ("Who painted the Mona Lisa?", "Какая завтра погода?"):
        assert (await shop.visitor().chat(text))["text"] == pack["outOfScopeMessage"]
    for text in ("I want to talk to a human", "Позовите оператора"):
        assert (await shop.visitor().chat(text))["text"] == pack["handoffMessage"]
