"""Making API tokens and setting the admin's password."""

import sys
from secrets import token_urlsafe

import click

from cli.startup import open_for_command
from models.access import PASSWORD_IS_FIXED, Admin, PasswordRefused, issue_token, set_password
from models.database import db
from runtime.services import services


@click.command()
@click.option("--name", default="Command line", help="What the settings page calls it.")
def token(name: str) -> None:
    """Make an API token, and print only that."""
    open_for_command()
    with db.connection_context():
        click.echo(issue_token(name)[1])


@click.command()
def password() -> None:
    """Set the admin's password, from a prompt or standard input. Every browser is signed out."""
    if open_for_command().settings.admin_password:
        raise click.ClickException(PASSWORD_IS_FIXED)
    if sys.stdin.isatty():
        chosen = click.prompt("New password", hide_input=True, confirmation_prompt=True)
    else:
        chosen = sys.stdin.readline().rstrip("\r\n")
    try:
        with db.connection_context():
            set_password(chosen)
    except PasswordRefused as refusal:
        raise click.ClickException(str(refusal)) from refusal
    click.echo("The password is set, and every browser is signed out.")


def first_password() -> str | None:
    """Make a password if there is none yet, and return it to be shown once."""
    with db.connection_context():
        if services().settings.admin_password or Admin.get().password_hash:
            return None
        set_password(made := token_urlsafe(15))
        return made
