"""The forms that describe a roll, or the rolls to look for."""

from flask_babel import lazy_gettext
from wtforms import BooleanField, SelectChoice, SelectField, StringField

from forumbridge.admin.views.shared.fields import (
    PickField,
    number_field,
    offer_characters,
    recent_topics,
    word_field,
)
from forumbridge.admin.web.forms import AdminForm
from forumbridge.game.commands.rolls.rolling import RollOrder
from forumbridge.game.text.phrases import joined, signed
from forumbridge.game.text.vocabulary import DIFFICULTIES, OUTCOMES, SKILLS
from rules.roll import MAX_BONUS, Difficulty
from rules.skills import Skill

_DIFFICULTIES = {
    difficulty: joined("", [name, " (", signed(difficulty.modifier), ")"])
    for difficulty, name in DIFFICULTIES.items()
}


class OrderForm(AdminForm):
    """Its fields are named after those of ``RollOrder``."""

    character_id = PickField(lazy_gettext("Character"), lazy_gettext("Someone with no sheet"))
    name = StringField(lazy_gettext("Their name"), render_kw={"autocomplete": "off"})
    rank = number_field(lazy_gettext("Their rank"))
    skill = word_field(lazy_gettext("Skill"), SKILLS, by_name=True, default=Skill.RANGED_WEAPONS)
    difficulty = word_field(lazy_gettext("Difficulty"), _DIFFICULTIES, default=Difficulty.MEDIUM)
    bonus = SelectField(
        lazy_gettext("RP bonus"),
        choices=[SelectChoice(str(bonus), f"+{bonus}") for bonus in range(MAX_BONUS + 1)],
        coerce=int,
        default=0,
    )
    modifier = number_field(lazy_gettext("Other modifier"), signed=True)
    target_id = PickField(lazy_gettext("Target or patient"), lazy_gettext("Nobody"))
    damage = number_field(lazy_gettext("Damage on a success"))
    raw = BooleanField(lazy_gettext("Raw damage: take the target's AC off"))
    note = StringField(lazy_gettext("Note, shown with the roll"))
    secret = BooleanField(lazy_gettext("Secret: the reply shows only its number"))

    def offer_characters(self, topic_id: int | None = None) -> None:
        offer_characters(self.character_id, self.target_id, npcs_of=recent_topics(topic_id))

    def pick_someone(self) -> None:
        """A blank form starts on the first sheet."""
        listed = (id_ for _label, choices in self.character_id.groups for id_, _name in choices)
        self.character_id.data = next(listed, None)

    def order(self) -> RollOrder:
        return RollOrder(
            skill=self.skill.data,
            character_id=self.character_id.data,
            name="" if self.character_id.data else self.name.data or "",
            rank=self.rank.data,
            difficulty=self.difficulty.data,
            bonus=self.bonus.data,
            modifier=self.modifier.data or 0,
            target_id=self.target_id.data,
            damage=self.damage.data,
            raw=self.raw.data,
            note=self.note.data or "",
            secret=self.secret.data,
        )


class FilterForm(AdminForm):
    """What the GM and players alike can filter by."""

    skill = word_field(lazy_gettext("Skill"), SKILLS, blank=lazy_gettext("Any"), by_name=True)
    outcome = word_field(lazy_gettext("Outcome"), OUTCOMES, blank=lazy_gettext("Any"))
    up_to = number_field(lazy_gettext("Up to roll no."))

    @property
    def before(self) -> int | None:
        return None if self.up_to.data is None else self.up_to.data + 1
