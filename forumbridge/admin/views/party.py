"""Everyone at a glance, and awards to those who are ticked."""

from collections.abc import Callable, Sequence

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from wtforms import BooleanField, SelectChoice, SelectField, SelectMultipleField
from wtforms.validators import Length

from forumbridge.admin.web import context, gm
from forumbridge.admin.web.display import money_name
from forumbridge.admin.web.fields import number_field, reason_field, recent_topics
from forumbridge.admin.web.forms import AdminForm, Done, Refusal, submit
from forumbridge.admin.web.gm import summary
from forumbridge.admin.web.guard import this_page
from forumbridge.game.features import growth, health
from forumbridge.game.features.money import change_credits
from forumbridge.game.replies import Award, recap
from forumbridge.game.writer import distinct
from storage import characters
from storage.characters import PAGE_SIZE, Character, CharacterKind
from storage.topics import Topic

blueprint = Blueprint("party", __name__, url_prefix="/party")

_SHARED: dict[str, tuple[Callable[..., Sequence[Award]], int]] = {
    "give_xp": (growth.award_xp, 1),
    "take_xp": (growth.award_xp, -1),
    "give_credits": (change_credits, 1),
    "take_credits": (change_credits, -1),
}


def _deeds() -> list[SelectChoice]:
    """Offer the awards that this game has."""
    rulebook = context.rulebook()
    money = money_name()
    deeds = [
        (rulebook.levels, "give_xp", gettext("Award XP")),
        (rulebook.money, "give_credits", gettext("Give %(money)s", money=money)),
        (rulebook.hp, "heal", gettext("Heal")),
        (rulebook.hp, "wound", gettext("Deal damage")),
        (rulebook.money, "take_credits", gettext("Take %(money)s", money=money)),
        (rulebook.levels, "take_xp", gettext("Take XP back")),
    ]
    return [SelectChoice(deed, label) for part, deed, label in deeds if part]


class AwardForm(AdminForm):
    deed = SelectField(lazy_gettext("What to do"), choices=_deeds)
    amount = number_field(
        lazy_gettext("Amount"), description=lazy_gettext("To heal in full, leave it empty.")
    )
    split = BooleanField(lazy_gettext("Split the XP or the money between them"))
    reason = reason_field()

    def apply_to(self, ids: Sequence[int], destination: str) -> Done:
        deed, amount, reason = self.deed.data, self.amount.data, self.reason.data or ""
        awards: Sequence[Award]
        if self.split.data and deed not in _SHARED:
            raise Refusal(gettext("Only XP and money can be split."), "split")
        if deed == "heal" and amount is None:
            awards = gm.run(health.heal, distinct(ids), None, reason)
        elif amount is None or amount < 1:
            raise Refusal(gettext("Enter an amount of 1 or more."), "amount")
        elif deed in _SHARED:
            award, sign = _SHARED[deed]
            awards = gm.run(award, distinct(ids), sign * amount, self.split.data, reason)
        else:
            command = health.heal if deed == "heal" else health.wound
            awards = gm.run(command, distinct(ids), amount, reason)
        return Done(summary(awards, recap(awards)), destination)


class PartyForm(AwardForm):
    character_ids = SelectMultipleField(
        validators=[Length(max=PAGE_SIZE)], coerce=int, validate_choice=False
    )


def page_number() -> int:
    return max(1, request.args.get("page", 1, type=int))


def _npcs_by_topic() -> list[tuple[Topic, list[Character]]]:
    recent = recent_topics()
    npcs = characters.npcs_in(context.database(), [topic.id for topic in recent])
    grouped = ((topic, [npc for npc in npcs if npc.topic_id == topic.id]) for topic in recent)
    return [(topic, own) for topic, own in grouped if own]


@blueprint.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = PartyForm()
    if done := submit(form, lambda: form.apply_to(form.character_ids.data or [], this_page())):
        return done
    show, number = request.args.get("show", ""), page_number()
    kind = CharacterKind(show) if show in tuple(CharacterKind) else None
    party = characters.party(context.database(), number, archived=show == "archived", kind=kind)
    config = context.config()
    return render_template(
        "party/index.html",
        form=form,
        party=party,
        topic_npcs=_npcs_by_topic() if show in ("", CharacterKind.NPC) and number == 1 else [],
        show=show,
        number=number,
        has_public_pages=config and config.public_pages,
    )
