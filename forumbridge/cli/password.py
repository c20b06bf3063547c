"""``forumbridge reset-password``: the way back in for a GM who has lost the admin password."""

import click

from forumbridge.admin.auth.credentials import forget_password, setup_path
from forumbridge.background.presence import address_file
from forumbridge.cli.console import show, wording
from forumbridge.cli.serve import ADMIN_PORT, public_url_option, setup_invitation
from forumbridge.home import Home


@click.command(
    "reset-password",
    help=wording(
        "Oublie le mot de passe d'administration, et donne un lien pour en choisir un.",
        "Forget the admin password, and print a link to choose a new one.",
    ),
)
@public_url_option
@click.pass_obj
def reset_password(home: Home, public_url: str | None) -> None:

    home.require_campaign()
    forget_password(home)
    served = address_file(home)
    usual = served.read_text("utf-8") if served.exists() else f"http://127.0.0.1:{ADMIN_PORT}"
    address = public_url or usual
    show(setup_invitation(f"{address}{setup_path(home)}"))
