"""Members, and clients that are signed in as them."""

from uuid import uuid4

from tests.product import Client, ok


async def member(tenant, role="admin", **fields):
    new = {"email": f"{uuid4().hex}@shop.example", "role": role, **fields}
    return ok(await tenant.post("/v1/staff", json=new))


async def link_for(tenant, member):
    return ok(await tenant.post(f"/v1/staff/{member['id']}/sign-in-link"))["url"]


async def signed_in(tenant, member=None):
    """By the member's link, or else by the secret key."""
    if member:
        return await signed_in_by(tenant.http, await link_for(tenant, member))
    return await _signed_in(tenant.http, {"secret_key": tenant.keys["secret_key"]})


async def signed_in_by(http, link):
    return await _signed_in(http, {"token": link.rpartition("/")[2]})


async def _signed_in(http, proof):
    response = await http.post("/v1/sign-in", json=proof)
    http.cookies.clear()
    csrf_token = ok(response)["csrf_token"]
    cookie = response.headers["set-cookie"].partition(";")[0]
    return Client(http, {"Cookie": cookie, "X-CSRF-Token": csrf_token})
