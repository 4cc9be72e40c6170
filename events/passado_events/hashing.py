"""HMAC-SHA-256 (RFC 2104), at less cost for each short message than the hmac module has."""

from functools import lru_cache
from hashlib import sha256

_INNER_PAD = bytes(byte ^ 0x36 for byte in range(256))
_OUTER_PAD = bytes(byte ^ 0x5C for byte in range(256))


class Hmac:
    """For a key that is used once."""

    def __init__(self, key: bytes) -> None:
        block = (sha256(key).digest() if len(key) > 64 else key).ljust(64, b"\0")
        self._inner_key, self._outer_key = block.translate(_INNER_PAD), block.translate(_OUTER_PAD)

    def of(self, message: bytes) -> bytes:
        return sha256(self._outer_key + sha256(self._inner_key + message).digest()).digest()


class KeptHmac(Hmac):
    """For a key that is used often. It hashes the padded keys only once."""

    def __init__(self, key: bytes) -> None:
        super().__init__(key)
        self._inner, self._outer = sha256(self._inner_key).copy, sha256(self._outer_key).copy

    def of(self, message: bytes) -> bytes:
        inner, outer = self._inner(), self._outer()
        inner.update(message)
        outer.update(inner.digest())
        return outer.digest()


hmac_under = lru_cache(maxsize=64)(KeptHmac)
