import json

import httpx
import pytest
import pywa
from pywa import types
from starlette.responses import Response

from tests.peers.meta import PHONE, USER_ID, VERIFY_TOKEN, error, signed
from tether.channels.meta.text import unformatted
from tether.channels.platform import Broken, Button, Chat, Later, Outgoing, Refused
from tether.channels.splitting import split
from tether.plumbing.http import Oversized


def only(*kinds):
    return pytest.mark.parametrize("meta", kinds, indirect=True)


@pytest.fixture
def platform(meta, platform_for):
    return platform_for(meta.kind, meta.account)


def heard(platform, webhook):
    return platform.parse(json.dumps(webhook).encode())


def offering(*labels):
    return Outgoing("1", "Which?", [Button(label, f"data{n}") for n, label in enumerate(labels)])


def test_only_meta_can_prove_a_webhook(platform):
    asked = {"hub.mode": "subscribe", "hub.challenge": "1158201444"}
    assert platform.handshake(asked | {"hub.verify_token": VERIFY_TOKEN}) == "1158201444"
    assert platform.handshake(asked | {"hub.verify_token": "სხვა"}) is None
    assert platform.handshake(asked) is None

    headers = {"x-hub-signature-256": f"sha256={signed(b'{}')}"}
    assert platform.is_authentic(headers, b"{}")
    assert not platform.is_authentic(headers, b"{ }")
    assert not platform.is_authentic({}, b"{}")


def test_a_webhook_of_another_shape_is_refused_and_another_accounts_is_passed_over(platform, meta):
    for malformed in ([], {"entry": 1}, {"entry": [1]}, meta.written(["a list"])):
        with pytest.raises(ValueError):
            heard(platform, malformed)
    meta.id = "42"
    assert heard(platform, meta.written("Hello")) == []


async def test_a_check_names_the_account_or_the_field_that_is_wrong(platform, meta, platform_for):
    names = {"whatsapp": "+995 32 200 00 00", "messenger": "Demo Shop", "instagram": "@demoshop"}
    assert await platform.check() == names[meta.kind]
    account_id = next(iter(meta.account))
    wrongs = {"access_token": "bad_token", "app_secret": "bad_app_secret", account_id: "unknown_id"}
    for field, code in wrongs.items():
        with pytest.raises((Broken, Refused), match=code):
            await platform_for(meta.kind, meta.account | {field: "7"}).check()


@only("messenger")
async def test_a_token_that_may_only_send_is_enough(platform, meta):
    meta.may_read_name = False
    assert await platform.check() == meta.id


@pytest.mark.parametrize(
    "labels",
    [
        ["Confirm", "Cancel"],
        ["შეკვეთა 1042, ყავის მარცვლები", "შეკვეთა 1042, ყავის მარცვლები და ჩაი"],
        [f"{'☕🫖' * 20} {n}" for n in range(10)],
    ],
)
async def test_buttons_fit_and_come_back_as_their_data(platform, meta, labels):
    await platform.send(Chat(USER_ID), offering(*labels))
    _, buttons = meta.read(meta.sent[0])
    presses = [heard(platform, meta.pressed(*button))[0].pressed for button in buttons]
    assert presses == [f"data{n}" for n in range(len(labels))]


async def test_a_text_that_is_split_to_its_measure_fits_once_it_is_defused(platform, meta):
    text = "*ა* " * 2_000
    for part in split(text, platform.longest_text, measure=platform.length):
        await platform.send(Chat(USER_ID), Outgoing("1", part))
    assert "".join(meta.texts).count("ა") == 2_000
    assert not any("*ა*" in sent for sent in meta.texts)


def test_a_button_of_the_businesss_own_is_heard_as_its_words(platform, meta):
    [press] = heard(platform, meta.pressed("Where is my order?", "ICE_BREAKER_1"))
    assert (press.text, press.pressed) == ("Where is my order?", None)


async def test_a_photo_is_fetched_up_to_a_limit(platform, meta):
    [[photo]] = [each.files for each in heard(platform, meta.photo(b"pixels"))]
    assert (photo.kind, await platform.fetch(photo, 6)) == ("photo", b"pixels")
    with pytest.raises(Oversized):
        await platform.fetch(photo, 5)
    meta.files.clear()
    with pytest.raises(Refused):
        await platform.fetch(photo, 6)


@only("messenger")
@pytest.mark.parametrize(
    ("answer", "kind", "code"),
    [
        (error(131047), Refused, "window_closed"),
        (error(10, 2018278), Refused, "window_closed"),
        (error(10, 2534022, 403), Refused, "window_closed"),
        (error(551, 1545041), Refused, "blocked"),
        (error(200, 1545041), Refused, "blocked"),
        (error(131030), Refused, "not_live"),
        (error(100, message="Param text must be less than: my secret words"), Refused, "refused"),
        (error(130429), Later, "rate_limited"),
        (error(613), Later, "rate_limited"),
        (error(2, status=500), Later, "unavailable"),
        (Response("<html>Bad gateway", 502), Later, "unavailable"),
        (error(190, 460), Broken, "bad_token"),
        (error(230, status=403), Broken, "not_permitted"),
        (error(131031), Broken, "restricted"),
    ],
)
async def test_each_refusal_is_told_apart(platform, meta, answer, kind, code):
    meta.refusals.append(answer)
    with pytest.raises(kind, match=code) as raised:
        await platform.send(Chat(USER_ID), Outgoing("1", "my secret words"))
    assert "secret words" not in raised.value.message


@pytest.mark.parametrize("text", ["*bold*", "a _b c_.", "(~b~)", "`b`", "```\nb\n```", "*_b_*"])
def test_markup_is_defused_by_unseen_characters_alone(text):
    assert unformatted(text) != text
    assert unformatted(text).replace("\u200b", "") == text


@pytest.mark.parametrize(
    "text", ["2 * 3 * 4", "first_last_name@shop.example", "https://shop.example/_a_/?t=-_b_", "*1"]
)
def test_what_is_not_markup_can_still_be_copied(text):
    assert unformatted(text) == text


@only("messenger", "instagram")
def test_a_pages_other_events_start_nothing(platform, meta):
    thumb = {"type": "image", "payload": {"url": meta.url, "sticker_id": 369239263222822}}
    events = [
        {"message": {"mid": "1", "text": "Ours", "is_echo": True}},
        {"message": {"mid": "1", "is_deleted": True}},
        {"message": {"mid": "1", "attachments": [thumb]}},
        {"message_edit": {"mid": "1", "text": "Yes", "num_edit": 1}},
        {"reaction": {"mid": "1", "action": "react", "emoji": "👍"}},
        {"delivery": {"mids": ["1"], "watermark": 1}},
        {"read": {"watermark": 1}},
    ]
    assert [heard(platform, meta.event(**event)) for event in events] == [[]] * len(events)


@only("whatsapp")
def test_whatsapps_other_events_start_nothing(platform, meta):
    edit = {"original_message_id": "1", "message": {"type": "text", "text": {"body": "Yes"}}}
    webhooks = [
        meta.status("1", "read"),
        meta.message("reaction", {"message_id": "1", "emoji": "👍"}),
        meta.message("edit", edit),
        meta.message("unsupported", {"type": "edit"}),
        meta.message("text", {"body": "Hello all"}, group_id="Y2FwaV9ncm91cDox"),
        meta.change("smb_message_echoes", message_echoes=[{"id": "1", "type": "text"}]),
    ]
    assert [heard(platform, webhook) for webhook in webhooks] == [[]] * len(webhooks)


@only("whatsapp")
async def test_pywa_reads_what_is_played_and_would_send_what_tether_sends(platform, meta):
    bodies = []

    def take(request):
        bodies.append(json.loads(request.content))
        contacts = [{"input": PHONE, "wa_id": PHONE, "user_id": USER_ID}]
        return httpx.Response(
            200, json={"success": True, "contacts": contacts, "messages": [{"id": "1"}]}
        )

    client = pywa.WhatsApp(
        meta.id, "token", session=httpx.Client(transport=httpx.MockTransport(take))
    )
    webhooks = [meta.message("text", {"body": "Hello"}, phone=phone) for phone in (PHONE, None)]
    [[numbered], [nameless]] = [heard(platform, webhook) for webhook in webhooks]
    for webhook, ours in zip(webhooks, (numbered, nameless), strict=True):
        theirs = types.Message.from_update(client, webhook)
        assert (ours.id, ours.text) == (theirs.id, theirs.text)
        assert (ours.chat.sender, ours.name) == (theirs.from_user.bsuid, theirs.from_user.name)
    assert (numbered.phone, nameless.phone) == (f"+{PHONE}", None)

    await platform.send(numbered.chat, Outgoing("1", "Hello"))
    client.send_message(PHONE, "Hello")
    await platform.send(nameless.chat, offering("Yes", "No"))
    buttons = [types.Button("Yes", "tether:data0"), types.Button("No", "tether:data1")]
    client.send_message(USER_ID, "Which?", buttons=buttons)
    await platform.send(numbered.chat, offering(*"abcd"))
    rows = [types.SectionRow(title, f"tether:data{n}") for n, title in enumerate("abcd")]
    client.send_message(
        PHONE, "Which?", buttons=types.SectionList("☰ 1–4", [types.Section("", rows)])
    )
    del bodies[-1]["interactive"]["action"]["sections"][0]["title"]  # A lone section needs none.
    await platform.show_typing(numbered.chat)
    client.indicate_typing(numbered.id)

    assert meta.sent + meta.typing == bodies
