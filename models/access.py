"""The admin's password, sign-ins and API tokens. The database holds only hashes of all three."""

import hashlib
from contextlib import suppress
from datetime import datetime, timedelta
from secrets import token_urlsafe

from peewee import BooleanField, DatabaseError, IntegerField, TextField

from models.database import Table, db
from models.fields import UtcDateTime, new_id, now
from models.passwords import hash_password, is_password

SIGN_IN_LIFETIME = timedelta(days=30)
USE_NOTED_EVERY = timedelta(minutes=1)  # So that a token's requests are not all writes.
MIN_PASSWORD_LENGTH = 8
PASSWORD_IS_FIXED = (
    "ONEREEL_ADMIN_PASSWORD sets this server's password. Change that variable, or remove it, "
    "and restart the server."
)

_noted_at: dict[str, datetime] = {}


class PasswordRefused(Exception):
    """The message says why."""


class Admin(Table):
    """One row."""

    id = IntegerField(primary_key=True)
    password_hash = TextField(null=True)
    # Recorded, because `onereel password` may run in a shell that lacks the server's environment.
    password_is_fixed = BooleanField()
    signing_key = TextField()

    class Meta:
        table_name = "admin"

    def has_password(self, password: str) -> bool:
        return is_password(password, self.password_hash)


class SignIn(Table):
    digest = TextField(primary_key=True)
    expires_at = UtcDateTime[datetime]()


class Token(Table):
    id = TextField(primary_key=True, default=new_id)
    name = TextField()
    digest = TextField()
    created_at = UtcDateTime[datetime](default=now)
    last_used_at = UtcDateTime[datetime | None](null=True)


def set_password(password: str) -> None:
    """Ends every sign-in."""
    if Admin.get().password_is_fixed:
        raise PasswordRefused(PASSWORD_IS_FIXED)
    if len(password) < MIN_PASSWORD_LENGTH:
        raise PasswordRefused(f"A password needs at least {MIN_PASSWORD_LENGTH} characters.")
    _replace_password(password)


def fix_password(password: str) -> None:
    """Adopt the environment's password as the server starts. Without one, the last stays in force."""
    admin = Admin.get()
    if password and not admin.has_password(password):
        _replace_password(password)
    if admin.password_is_fixed != bool(password):
        Admin.update(password_is_fixed=bool(password)).execute()


def start_sign_in(admin: Admin) -> str | None:
    """The secret for a cookie, unless the password has changed since it was checked against this row."""
    secret = token_urlsafe(32)
    with db.atomic():
        # Holds the row, so that a password change during the check cannot miss this sign-in.
        if not Admin.update(id=Admin.id).where(Admin.password_hash == admin.password_hash).execute():
            return None
        SignIn.delete().where(SignIn.expires_at < now()).execute()
        SignIn.create(digest=digest_of(secret), expires_at=now() + SIGN_IN_LIFETIME)
    return secret


def end_sign_in(secret: str) -> None:
    SignIn.delete().where(SignIn.digest == digest_of(secret)).execute()


def issue_token(name: str) -> tuple[Token, str]:
    """The row, and the only copy of the token itself."""
    secret = f"onereel_{token_urlsafe(32)}"
    return Token.create(name=name, digest=digest_of(secret)), secret


# Nearly every request runs one of these two, and building a query costs ten times what running it does.


def is_sign_in(secret: str) -> bool:
    query = f"SELECT 1 FROM sign_ins WHERE digest = {db.param} AND expires_at > {db.param}"
    return bool(db.execute_sql(query, (digest_of(secret), SignIn.expires_at.db_value(now()))).fetchall())


def is_token(secret: str) -> bool:
    query = f"SELECT id FROM tokens WHERE digest = {db.param}"
    if rows := db.execute_sql(query, (digest_of(secret),)).fetchall():
        _note_use(rows[0][0])
    return bool(rows)


def _note_use(token_id: str) -> None:
    if token_id not in _noted_at or now() - _noted_at[token_id] > USE_NOTED_EVERY:
        _noted_at[token_id] = now()
        with suppress(DatabaseError):  # A token must work on a database that takes no writes.
            Token.update(last_used_at=now()).where(Token.id == token_id).execute()


def _replace_password(password: str) -> None:
    password_hash = hash_password(password)
    with db.atomic():
        Admin.update(password_hash=password_hash).execute()
        SignIn.delete().execute()


def digest_of(secret: str) -> str:
    """A fast hash is enough for 256 random bits."""
    return hashlib.sha256(secret.encode()).hexdigest()
