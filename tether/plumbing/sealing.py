"""Encrypts tenants' secrets at rest, under TETHER_ENCRYPTION_KEY."""

import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from tether.plumbing.errors import Conflict
from tether.plumbing.settings import Settings

NONCE_BYTES = 12


def seal(settings: Settings, plain: bytes, place: str) -> bytes:
    """It opens only for the same `place`, so that it is useless if copied to another row."""
    nonce = os.urandom(NONCE_BYTES)
    return nonce + _cipher(settings).encrypt(nonce, plain, place.encode())


def unseal(settings: Settings, sealed: bytes, place: str) -> bytes:
    try:
        return _cipher(settings).decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], place.encode())
    except InvalidTag:
        raise Conflict(
            "credential_unreadable",
            "The stored credential was encrypted under another TETHER_ENCRYPTION_KEY. "
            "Restore that key, or store the credential again.",
        ) from None


def _cipher(settings: Settings) -> AESGCM:
    if settings.encryption_key is None:
        message = "Credentials are stored encrypted. Have the operator set TETHER_ENCRYPTION_KEY."
        raise Conflict("encryption_key_missing", message)
    derivation = HKDF(SHA256(), length=32, salt=None, info=b"tether credentials")
    return AESGCM(derivation.derive(settings.encryption_key.get_secret_value().encode()))
