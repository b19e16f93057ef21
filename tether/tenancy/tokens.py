"""Customer tokens: JWTs that Tether or the host signs with the tenant's signing secret."""

from datetime import UTC, datetime, timedelta

import jwt

from models.tables.tenancy import Tenant
from tether.plumbing.errors import Invalid, Unauthenticated
from tether.tenancy.owners import MAX_ID_LENGTH, Named, Owner

ALGORITHM = "HS256"


def issue(
    tenant: Tenant, customer_id: str, lifetime: timedelta, name: str | None = None
) -> tuple[str, datetime]:
    if not customer_id.isprintable():
        raise Invalid(
            "invalid_customer_id", "`customer_id` holds an invisible character. Remove it."
        )
    expires_at = datetime.now(UTC) + lifetime
    claims = {"sub": customer_id, "exp": expires_at} | ({"name": name} if name else {})
    return jwt.encode(claims, tenant.signing_secret, ALGORITHM), expires_at


def verify(tenant: Tenant, token: str) -> Owner:
    try:
        claims = jwt.decode(
            token,
            tenant.signing_secret,
            [ALGORITHM],
            # A host's clock may run ahead of ours, and `exp` alone bounds the token's life.
            options={"require": ["exp", "sub"], "verify_iat": False},
        )
    except jwt.ExpiredSignatureError:
        raise Unauthenticated("token_expired", "The customer token has expired.") from None
    except jwt.InvalidTokenError:
        claims = {"sub": ""}
    customer_id = claims["sub"]
    if not (0 < len(customer_id) <= MAX_ID_LENGTH and customer_id.isprintable()):
        raise Unauthenticated(
            "invalid_token",
            "A customer token is an HS256 JWT, signed with this tenant's signing secret, with"
            f" `exp` and a `sub` string of at most {MAX_ID_LENGTH} characters.",
        )
    name = _tidied(claims.get("name"))
    return Named("customer", customer_id, name) if name else Owner("customer", customer_id)


def _tidied(name: object) -> str:
    """A host's token may have any `name` claim for reasons of its own, so none is refused."""
    spaced = " ".join(name.split()) if isinstance(name, str) else ""
    return "".join(filter(str.isprintable, spaced))[:MAX_ID_LENGTH].strip()
