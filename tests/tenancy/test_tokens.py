import jwt
import pytest

from tests.product import ok, refusal

FAR = 2**32


def chat_with(tenant, token, **headers):
    return tenant.send("Hello", headers={"X-Tether-Customer-Token": token} | headers)


async def test_an_issued_token_names_its_customer_whatever_else_is_sent(tenant):
    token = ok(await tenant.post("/v1/customer-tokens", json={"customerId": "ნინო"}))["token"]
    answer = ok(await chat_with(tenant, token, **{"X-Tether-User-Id": "agent-1"}))
    conversation = ok(await tenant.get(f"/v1/conversations/{answer['session_id']}"))
    assert conversation["owner"] == {"kind": "customer", "id": "ნინო"}


@pytest.mark.parametrize(
    ("claims", "code"),
    [
        ({"sub": "7", "exp": 1}, "token_expired"),
        ({"sub": "7"}, "invalid_token"),
        ({"sub": "7", "exp": "soon"}, "invalid_token"),
        ({"sub": "7", "exp": [1]}, "invalid_token"),
        ({"sub": "7", "exp": float("inf")}, "invalid_token"),
        ({"sub": "7", "exp": FAR, "nbf": None}, "invalid_token"),
        ({"exp": FAR}, "invalid_token"),
        *(
            ({"sub": sub, "exp": FAR}, "invalid_token")
            for sub in (7, "", "7\0", "\ud800", "7" * 201)
        ),
    ],
)
async def test_a_bad_token_is_never_taken_for_a_visitor(tenant, claims, code):
    token = jwt.encode(claims, tenant.keys["signing_secret"])
    assert refusal(await chat_with(tenant.visitor(), token)) == (401, code)


async def test_only_the_tenants_current_secret_signs(tether, tenant):
    stale, unsigned = tenant.token("7"), jwt.encode({"sub": "7", "exp": FAR}, None, "none")
    ok(await tenant.post("/v1/signing-secret/rotate"))
    for token in (stale, unsigned, (await tether.tenant()).token("7"), "", "a.b.c"):
        assert refusal(await chat_with(tenant, token)) == (401, "invalid_token")


@pytest.mark.parametrize("customer_id", ["a\nb", "a\u200bb"])
async def test_no_token_is_issued_that_would_be_refused(tenant, customer_id):
    response = await tenant.post("/v1/customer-tokens", json={"customer_id": customer_id})
    assert refusal(response) == (400, "invalid_customer_id")
