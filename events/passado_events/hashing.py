"""HMAC-SHA-256 for many short messages under one key."""

from functools import lru_cache
from hashlib import sha256

_INNER_PAD, _OUTER_PAD = (bytes(byte ^ pad for byte in range(256)) for pad in (0x36, 0x5C))


def hmac_sha256(key: bytes, message: bytes) -> bytes:
    inner, outer = _pads(key)
    return sha256(outer + sha256(inner + message).digest()).digest()


@lru_cache(maxsize=64)
def _pads(key: bytes) -> tuple[bytes, bytes]:
    """RFC 2104's padded keys. The hmac module sets these up for each message, which triples the cost."""
    block = (sha256(key).digest() if len(key) > 64 else key).ljust(64, b"\0")
    return block.translate(_INNER_PAD), block.translate(_OUTER_PAD)
