"""A receipt is a C2SP checkpoint: the log's size and root, signed with the campaign's key."""

import hashlib
from base64 import b64encode

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

KEY_BYTES = 32


def origin_of(campaign_id: str) -> str:
    return f"rollbook/{campaign_id}"


def key_id(origin: str, public_key: bytes) -> bytes:
    return hashlib.sha256(origin.encode() + b"\n\1" + public_key).digest()[:4]


def checkpoint_text(origin: str, size: int, root: bytes) -> str:
    return f"{origin}\n{size}\n{b64encode(root).decode()}\n"


class Signer:
    def __init__(self, origin: str, private_key: bytes) -> None:
        self.origin = origin
        self._key = Ed25519PrivateKey.from_private_bytes(private_key)
        self.public_key = self._key.public_key().public_bytes_raw()
        self._key_id = key_id(origin, self.public_key)

    def receipt(self, size: int, root: bytes) -> str:
        """Only for a tree that has been committed: a receipt cannot be taken back."""
        text = checkpoint_text(self.origin, size, root)
        signature = b64encode(self._key_id + self._key.sign(text.encode())).decode()
        return f"{text}\n— {self.origin} {signature}\n"
