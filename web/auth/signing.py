"""Values that this server can later recognise as its own."""

import hashlib
from functools import cache

from itsdangerous import Signer

from models.access import Admin


@cache
def signer(purpose: str) -> Signer:
    """What is signed for one purpose is void for any other. The first call reads the database."""
    return Signer(Admin.get().signing_key, salt=purpose, key_derivation="hmac", digest_method=hashlib.sha256)
