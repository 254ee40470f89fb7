"""Short hashes by which a reader can tell whether two pages rest on the same files."""

import hashlib

from lvqscope.core.arrays import Array

_DIGITS = 12


def fingerprint(*parts: bytes | Array) -> str:
    """The start of their SHA-256. Of one file's bytes, it is the start of what `sha256sum` prints."""
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part if isinstance(part, bytes) else part.tobytes())
    return hashed.hexdigest()[:_DIGITS]
