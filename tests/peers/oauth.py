"""An OAuth server with the client credentials grant, at /token of a played host."""

from base64 import b64decode
from urllib.parse import parse_qsl, unquote_plus

from starlette.responses import JSONResponse

CLIENT_ID = "urn:shop:tether"
CLIENT_SECRET = "client+s3cret/marker"


class TokenServer:
    """Only its newest token is good, as with some real ones."""

    def __init__(self, host):
        self.issued = 0
        self.token = None
        self.takes_basic = True
        self.credential = {
            "type": "oauth",
            "token_url": host.url("/token"),
            "client_id": CLIENT_ID,
            "client_secret": CLIENT_SECRET,
        }
        host.on("/token", self.answer)

    def answer(self, request):
        form = dict(parse_qsl(request.body.decode()))
        client = [form.get("client_id"), form.get("client_secret")]
        if self.takes_basic and (basic := request.headers.get("authorization")):
            client = [*map(unquote_plus, b64decode(basic.split()[1]).decode().split(":"))]
        if client != [CLIENT_ID, CLIENT_SECRET]:
            return JSONResponse({"error": "invalid_client", "error_description": str(client)}, 401)
        if form.get("grant_type") != "client_credentials":
            return JSONResponse({"error": "unsupported_grant_type"}, 400)
        self.issued += 1
        self.token = f"token-marker-{self.issued}"
        return {"access_token": self.token, "token_type": "Bearer", "expires_in": 3600}

    def admits(self, request):
        return request.headers.get("authorization") == f"Bearer {self.token}"

    def revoke(self):
        self.token = None
