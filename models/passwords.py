"""Hashing and checking passwords: the admin's, a video's or a collection's."""

import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

MAX_NORMALISED = 1000  # Characters. Normalising takes the square of the length of a run of accents.

# OWASP's Argon2id setting for little memory: 19 MiB for each check, and one core.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def hash_password(password: str) -> str:
    return _hasher.hash(_typed(password))


def is_password(password: str, password_hash: str | None) -> bool:
    try:
        return bool(password_hash and _hasher.verify(password_hash, _typed(password)))
    except VerificationError:
        return False


def _typed(password: str) -> bytes:
    """The same bytes from every keyboard, however it composes an accent."""
    start, rest = password[:MAX_NORMALISED], password[MAX_NORMALISED:]
    return (unicodedata.normalize("NFKC", start) + rest).encode(errors="surrogateescape")
