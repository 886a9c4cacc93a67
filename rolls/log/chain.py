"""The hash chain. It needs no Django, so an export can be checked anywhere.

An entry's digest covers the digest before it, its open record, and a salted digest of each part
that some readers lack. Whoever lacks a part can still check the chain, and cannot guess the part.
"""

import hashlib
import json
from typing import Any

FINGERPRINT_LENGTH = 16
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), default=str)


def _sha256(value: Any) -> str:
    return hashlib.sha256(_CANONICAL.encode(value).encode()).hexdigest()


def genesis(campaign_id: object, *, known: bool) -> str:
    return _sha256(["quartel", campaign_id, "table" if known else "gm"])


def commitment(salt: str, part: dict[str, Any]) -> str:
    return _sha256([salt, part])


def text_digest(salt: str, text: str) -> str:
    return commitment(salt, {"text": text})


def link(previous: str, record: dict[str, Any], sealed: str, gm_only: str) -> str:
    """Returns an entry's digest. `sealed` and `gm_only` are the salted digests of those parts."""
    return _sha256([previous, record, sealed, gm_only])


def fingerprint(digest: str) -> str:
    return digest[:FINGERPRINT_LENGTH]
