"""Signs what Tether sends to a tenant's host, by the Standard Webhooks scheme."""

from datetime import UTC, datetime

from standardwebhooks import Webhook


def signed_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    """A signature lasts five minutes: sign each attempt anew, under the same `message_id`."""
    now = datetime.now(UTC).replace(microsecond=0)
    return {
        "content-type": "application/json",
        "Idempotency-Key": message_id,
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, now, body),
    }
