"""Meta's Graph API, played on loopback: WhatsApp, Messenger and Instagram, with their limits."""

import hmac
import json
import re
from contextlib import asynccontextmanager
from uuid import uuid4

import httpx2
from starlette.responses import JSONResponse, Response

from tests.peers.server import serving

TOKEN, APP_SECRET, VERIFY_TOKEN = "EAAplayedtoken", "played-app-secret", "played-verify-token"
PHONE, USER_ID = "995555123456", "GE.13491208655302741918"


def signed(content: bytes, secret=APP_SECRET):
    return hmac.new(secret.encode(), content, "sha256").hexdigest()


def error(code, subcode=None, status=400, message="Refused"):
    body = {"message": f"(#{code}) {message}", "type": "OAuthException", "code": code}
    return JSONResponse({"error": body | ({"error_subcode": subcode} if subcode else {})}, status)


class PlayedMeta:
    def __init__(self, kind):
        self.kind = kind
        self.id = str(uuid4().int)[:15]
        self.url = ""
        self.token = TOKEN
        self.may_read_name = True
        self.sent = []  # The bodies of the messages that were accepted.
        self.sent_ids = []
        self.typing = []
        self.refusals = []  # The answers to the next messages.
        self.files = {}

    @property
    def account(self):
        return {
            "phone_number_id" if self.kind == "whatsapp" else "page_id": self.id,
            "access_token": TOKEN,
            "app_secret": APP_SECRET,
            "verify_token": VERIFY_TOKEN,
            "api_url": self.url,
        }

    async def handle(self, request):
        is_authorized = request.headers.get("authorization") == f"Bearer {self.token}"
        if request.path.startswith("/files/"):
            content = self.files.get(request.path.removeprefix("/files/"))
            if is_authorized != (self.kind == "whatsapp"):  # Only WhatsApp's files take the token.
                return Response(status_code=401)
            return Response(content) if content else Response(status_code=404)
        if not is_authorized:
            return error(190, 463, 401, "Error validating access token: Session has expired")
        if request.query.get("appsecret_proof") != signed(self.token.encode()):
            return error(100, message="Invalid appsecret_proof provided in the API argument")
        node, _, edge = re.fullmatch(r"/v\d+\.0/(.*)", request.path)[1].partition("/")
        if node in self.files:
            return {"id": node, "url": f"{self.url}/files/{node}", "messaging_product": "whatsapp"}
        if node != self.id and (node != "me" or self.kind == "whatsapp"):
            return error(100, 33, message="Unsupported get request")
        if edge == "messages":
            return self._take(request.json)
        if edge == "messenger_profile":
            return {"data": []}
        if not self.may_read_name:
            return error(
                100, message="This endpoint requires the 'pages_read_engagement' permission"
            )
        known = {"name": "Demo Shop", "username": "demoshop", "media_count": 3}
        known["display_phone_number"] = "+995 32 200 00 00"
        return {field: known[field] for field in request.query["fields"].split(",")}

    def _take(self, body):
        if "sender_action" in body or "typing_indicator" in body:
            self.typing.append(body)
            return {"success": True}
        if self.refusals:
            return self.refusals.pop(0)
        if not self._fits(body):
            return error(131009 if self.kind == "whatsapp" else 100, message="Invalid parameter")
        self.sent.append(body)
        self.sent_ids.append(sent_id := f"wamid.{uuid4().hex}")
        return (
            {"messages": [{"id": sent_id}]} if self.kind == "whatsapp" else {"message_id": sent_id}
        )

    def _fits(self, body):
        text, buttons = self.read(body)
        titles = [title for title, _ in buttons]
        longest, most, widest = 2_000, 13, 20
        match body:
            case {"interactive": {"type": "button"}}:
                longest, most = 1_024, 3 if len(set(titles)) == len(titles) else 0
            case {"interactive": _}:
                longest, most, widest = 4_096, 10, 24
            case {"text": _}:
                longest = 4_096
            case {"message": {"attachment": _}}:
                longest, most = 640, 3
        if self.kind == "instagram" and len(text.encode()) > 1_000:
            return False
        return (
            0 < len(text) <= longest
            and len(titles) <= most
            and all(len(t) <= widest for t in titles)
        )

    @staticmethod
    def read(body):
        """A sent message's text, and each of its buttons' title and payload."""
        match body:
            case {"text": {"body": text}}:
                return text, []
            case {"interactive": {"body": {"text": text}, "action": action}}:
                rows = [row for section in action.get("sections", []) for row in section["rows"]]
                rows += [button["reply"] for button in action.get("buttons", [])]
                return text, [(row["title"], row["id"]) for row in rows]
        content = body["message"].get("attachment", {}).get("payload") or body["message"]
        buttons = content.get("buttons") or content.get("quick_replies", [])
        return content["text"], [(button["title"], button["payload"]) for button in buttons]

    @property
    def texts(self):
        return [self.read(body)[0] for body in self.sent]

    def change(self, field="messages", **value):
        """A webhook of WhatsApp's."""
        metadata = {"display_phone_number": "995322000000", "phone_number_id": self.id}
        value = {"messaging_product": "whatsapp", "metadata": metadata, **value}
        entry = {"id": "102290129340398", "changes": [{"field": field, "value": value}]}
        return {"object": "whatsapp_business_account", "entry": [entry]}

    def message(self, kind, content, sender=USER_ID, phone=PHONE, **extra):
        """A webhook of WhatsApp's."""
        contact = {"profile": {"name": "Nino"}, "user_id": sender}
        message = {"id": f"wamid.{uuid4().hex}", "from_user_id": sender, "timestamp": "1798540000"}
        if phone:
            contact["wa_id"] = message["from"] = phone
        message |= {"type": kind, kind: content, **extra}
        return self.change(contacts=[contact], messages=[message])

    def status(self, sent_id, status, code=None):
        """A webhook of WhatsApp's."""
        told = {"id": sent_id, "status": status, "timestamp": "1798540000", "recipient_id": PHONE}
        errors = {"errors": [{"code": code, "title": "Undelivered"}]} if code else {}
        return self.change(statuses=[told | errors])

    def event(self, sender=USER_ID, **content):
        """A webhook of Messenger's or Instagram's."""
        event = {"sender": {"id": sender}, "recipient": {"id": self.id}, "timestamp": 1798540000000}
        entry = {"id": self.id, "time": 1798540000000, "messaging": [event | content]}
        return {"object": "page" if self.kind == "messenger" else "instagram", "entry": [entry]}

    def written(self, text, sender=USER_ID):
        if self.kind == "whatsapp":
            return self.message("text", {"body": text}, sender)
        return self.event(sender, message={"mid": f"m_{uuid4().hex}", "text": text})

    def pressed(self, title, payload, sender=USER_ID):
        if self.kind == "whatsapp":
            reply = {"type": "button_reply", "button_reply": {"id": payload, "title": title}}
            return self.message("interactive", reply, sender, context={"id": "wamid.earlier"})
        press = {"mid": f"m_{uuid4().hex}", "title": title, "payload": payload}
        return self.event(sender, postback=press)

    def photo(self, content):
        self.files[name := f"{len(self.files)}.png"] = content
        if self.kind == "whatsapp":
            return self.message("image", {"id": name, "mime_type": "image/png", "sha256": "0"})
        attachment = {"type": "image", "payload": {"url": f"{self.url}/files/{name}?oh=1"}}
        return self.event(message={"mid": f"m_{uuid4().hex}", "attachments": [attachment]})

    @staticmethod
    async def deliver(url, webhook, secret=APP_SECRET):
        body = json.dumps(webhook).encode()
        headers = {"x-hub-signature-256": f"sha256={signed(body, secret)}"}
        async with httpx2.AsyncClient(trust_env=False) as http:
            return await http.post(
                url, content=body, headers=headers | {"content-type": "application/json"}
            )


@asynccontextmanager
async def played_meta(kind):
    meta = PlayedMeta(kind)
    async with serving(meta.handle) as meta.url:
        yield meta
