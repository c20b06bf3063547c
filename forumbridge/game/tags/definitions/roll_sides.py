"""The other side of a roll: several targets, and those who oppose it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from forumbridge.game.commands.rolls.roll_order import RollOrder
from forumbridge.game.errors import refusal
from forumbridge.game.tags import who
from forumbridge.game.tags.authors import Role
from forumbridge.game.tags.definitions.roll_fields import AGAINST, TARGET, RollFields
from forumbridge.game.tags.grammar.field import NameField
from forumbridge.game.tags.grammar.fields import WHO
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.grammar.scanning import Piece
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.language import Text
from storage.dice.roll_terms import Purpose

# No word brings these in: a name becomes one of them by where it stands.
_MORE_TARGETS = NameField("more_target_ids", TARGET.label)
_OPPONENTS = NameField("opponent_ids", Text("contre", "against"))


def regrouped(fields: RollFields, folded: str, pieces: Sequence[Piece]) -> list[Piece]:
    """Gives a second name or a second skill to the side that it follows.

    ``fields`` must be the tag's own: the same rulebook's, made again, would not be equal to them.
    """
    done = list[Piece]()
    means = [each for each in pieces if each.field in (fields.skill, fields.item)]
    for piece in pieces:
        last = done[-1] if done else Piece(None, 0, 0)
        is_joined = "|" not in folded[last.end : piece.start]
        if piece.field is WHO and is_joined:
            if last.field in (fields.opposing, _OPPONENTS):
                piece = replace(piece, field=_OPPONENTS)
            elif last.field in (TARGET, _MORE_TARGETS) and any(p.field is WHO for p in done):
                piece = replace(piece, field=_MORE_TARGETS)
        elif last.field is TARGET and re.match(AGAINST, folded[last.start :]):
            is_second = piece in (means if is_joined else means[1:]) and len(means) > 1
            if (is_second and piece.field is fields.skill) or folded[piece.start] == "'":
                done[-1] = replace(last, field=_OPPONENTS)
                piece = replace(piece, field=piece.field and fields.opposing)
        done.append(piece)
    return done


def targets(post: RunningPost, reading: Reading, names_too: bool = False) -> list[int]:
    """A whole batch, standing or not, since a correction may change who was."""
    names = reading.names(TARGET) + reading.names(WHO if names_too else _MORE_TARGETS)
    if names and post.author.role is Role.PLAYER:
        return [who.only_one(post, names, anyone=True)]
    return who.everyone(post, names, anyone=True)


def defences(post: RunningPost, reading: Reading, attack: RollOrder) -> list[RollOrder]:
    """The rolls that oppose this one: those of the names given, or else of its targets."""
    skill = reading.given.get("opposing")
    if skill is None:
        return []
    ids = who.everyone(post, reading.names(_OPPONENTS)) or targets(post, reading)
    if not ids:
        raise refusal(
            "Il manque celui qui s'oppose : écrivez son nom après sa compétence, ou donnez une "
            "cible avec « sur ».",
            "Nobody opposes this roll: write their name after their skill, or give a target with "
            "“on”.",
        )
    if attack.character_id in ids:
        raise refusal(
            "{name} ne peut pas s'opposer à son propre jet.",
            "{name} cannot oppose their own roll.",
            name=post.context.character(attack.character_id or 0).name,
        )
    rulebook = post.rulebook
    check = rulebook.check_for(skill)
    own = rulebook.checks[attack.check] if attack.check else rulebook.check_for(attack.skill)
    if attack.purpose is not Purpose.CHECK or not (own.can_succeed and check.can_succeed):
        raise refusal(
            "Seuls s'opposent des jets qui peuvent réussir ou échouer.",
            "Only rolls that can succeed or fail can be opposed.",
        ).about("opposing", fix="")
    threshold = attack.threshold if check.needs_threshold else None
    shared = RollOrder(skill, secret=attack.secret, threshold=threshold, topic_id=attack.topic_id)
    return [replace(shared, character_id=id_) for id_ in ids]
