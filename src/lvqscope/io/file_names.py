"""Users' text as the name of one file or folder, on any system."""

import hashlib
import re

_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|%]|\A[. ]|[. ]\Z|\A(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|\Z)).', re.IGNORECASE
)
_MOST_BYTES = 200


def file_name(text: str) -> str:
    """What would form a path, or be hidden or refused, is percent-encoded. Different texts stay different."""
    name = _UNSAFE.sub(lambda unsafe: f"%{ord(unsafe[0]):02X}", text)
    if len(encoded := name.encode(errors="surrogateescape")) <= _MOST_BYTES:
        return name
    return f"{encoded[:_MOST_BYTES].decode(errors='ignore')}%%{hashlib.sha256(encoded).hexdigest()[:12]}"
