"""API tokens."""

from datetime import datetime
from typing import Annotated

from msgspec import Struct

from models.access import Token, issue_token
from web.api.operations import Input, text
from web.errors import or_404
from web.views.records import from_row


class TokenRequest(Input, frozen=True):
    name: Annotated[str, text(100, min_length=1)]


class TokenRecord(Struct, frozen=True):
    id: str
    name: str
    created_at: datetime
    last_used_at: datetime | None  # To the minute.


class NewToken(TokenRecord, frozen=True):
    token: str


class Tokens(Struct, frozen=True):
    tokens: list[TokenRecord]


def list_tokens() -> Tokens:
    """The tokens' names, oldest first."""
    return Tokens([from_row(TokenRecord, token) for token in Token.select().order_by(Token.created_at)])


def make_token(body: TokenRequest) -> NewToken:
    """Make a token. Only this answer ever holds it."""
    token, secret = issue_token(body.name)
    return from_row(NewToken, token, token=secret)


def revoke_token(token_id: str) -> None:
    """End a token at once."""
    or_404(Token.delete().where(Token.id == token_id).execute(), "There is no such token.")
