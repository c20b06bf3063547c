"""Composing a round's tags, one tap at a time. They travel in the form, and nothing is stored."""

from collections.abc import Sequence
from dataclasses import replace

from flask import request
from flask_babel import gettext
from wtforms import SelectChoice

from forumbridge.admin.views.builder import BuilderForm
from forumbridge.admin.views.shared.gm import game_for_reader
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import Refusal, attempt
from forumbridge.admin.web.translation import say
from forumbridge.game.commands.rolls.roll_order import RollOrder
from forumbridge.game.commands.things.inventory import holdings
from forumbridge.game.limits import MAX_TAG_LENGTH, MAX_TAGS
from forumbridge.game.page_actions import builder
from forumbridge.game.posts.resolving import Resolution, preview_draft
from storage.sheets import characters
from storage.sheets.characters import Character

_WEAPON = "item:"


class RoundForm(BuilderForm):
    def __init__(self, topic_id: int, cast: Sequence[Character]) -> None:
        super().__init__()
        self.topic_id, self.cast = topic_id, cast
        self.tags = [tag[:MAX_TAG_LENGTH] for tag in request.form.getlist("tags")[:MAX_TAGS]]
        here = {character.id: character.name for character in cast}
        elsewhere = [x for x in characters.choices(context.database()) if x[0] not in here]
        groups = [(gettext("In this scene"), [*here.items()]), (gettext("Other sheets"), elsewhere)]
        self.character_id.groups = self.target_id.groups = [x for x in groups if x[1]]
        self.character_id.blank = gettext("Choose a character.")
        self._offer_weapons()
        if not self.is_submitted():
            self.pick_someone()

    def _offer_weapons(self) -> None:
        """Those that somebody in the scene holds, in the list of skills and before them."""
        held = (item for character in self.cast for item, _count in holdings(character.sheet))
        weapons = {_WEAPON + item.key: say(item.name) for item in held if item.skill}
        if weapons:
            skills = [SelectChoice(key, label) for key, label, *_ in self.skill.iter_choices()]
            self.skill.choices = [*(SelectChoice(*each) for each in weapons.items()), *skills]
            self.skill.label.text = gettext("Skill or weapon")

    def order(self) -> RollOrder:
        order = replace(super().order(), topic_id=self.topic_id)
        if order.skill and order.skill.startswith(_WEAPON):
            item = self.rulebook.items[order.skill.removeprefix(_WEAPON)]
            return replace(order, item=item.key, skill=item.skill)
        return order

    @property
    def has_batches(self) -> bool:
        return any(character.batch for character in self.cast)

    def follow_the_tap(self) -> None:
        if "remove" in request.form:
            gone = request.form.get("remove", type=int)
            self.tags = [tag for index, tag in enumerate(self.tags) if index != gone]
        else:
            attempt(self, self._add)

    def preview(self) -> Resolution | None:
        """Of the whole round, since tags that each run may not run together."""
        text = "\n".join(self.tags)
        return preview_draft(game_for_reader(), text, self.topic_id) if text else None

    def _add(self) -> None:
        if not self.character_id.data:
            raise Refusal(gettext("Choose a character."), "character_id")
        if len(self.tags) >= MAX_TAGS:
            raise Refusal(gettext("A post holds %(most)d tags at most.", most=MAX_TAGS))
        odds = builder.odds(context.game(), self.order(), self.whole_batch.data, self.topic_id)
        self.tags.append(odds.tag)
        self._go_to_the_next_character()

    def _go_to_the_next_character(self) -> None:
        """The skill and the difficulty stay, but what was one character's alone does not."""
        current = next((c for c in self.cast if c.id == self.character_id.data), None)
        later = self.cast[self.cast.index(current) + 1 :] if current else ()
        done = current.batch if current and self.whole_batch.data else ""
        waiting = (c for c in later if not c.sheet.is_down and not (done and c.batch == done))
        if following := next(waiting, None):
            self.character_id.data = following.id
        self.bonus.data = 0
        for field in (self.whole_batch, self.target_id, self.damage, self.raw):
            field.data = field.raw_data = None
