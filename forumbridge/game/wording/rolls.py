"""Rolls and their corrections. Of a secret roll, only the number is ever told."""

from forumbridge.game.commands.results import RollAmended, Rolled, RollPlanned, RollSkipped
from forumbridge.game.commands.rolls.effects import takes_effect
from forumbridge.game.text.phrases import Value, joined, labelled, phrase, signed
from forumbridge.game.text.vocabulary import CONDITIONS, DIFFICULTIES, OUTCOMES, SKILLS
from forumbridge.game.wording.health import effect_lines
from forumbridge.game.wording.lines import Lines, lines_of, quiet, remark, strong, verdict
from forumbridge.language import Text
from rules.health import WOUNDS, first_aid_hp
from rules.skills import Skill
from storage.origins import Source
from storage.rolls import Event, Roll, Terms, Version

EVENTS = {
    Event.ROLLED: Text("lancé", "rolled"),
    Event.CORRECTED: Text("corrigé", "corrected"),
    Event.VOIDED: Text("annulé", "voided"),
    Event.REVEALED: Text("révélé", "revealed"),
    Event.RESTORED: Text("rétabli", "restored"),
}
_SECRET = Text("secret", "secret")


def threshold_breakdown(terms: Terms) -> Text:
    """The threshold, and all that went into it."""
    steps = [
        (DIFFICULTIES[terms.difficulty], terms.difficulty.modifier),
        (Text("RP", "RP"), terms.bonus),
        *((CONDITIONS[wound], n) for n, wound in WOUNDS.items() if n == terms.penalty),
        (Text("mod", "mod"), terms.modifier),
    ]
    rank = phrase("rang {n}", "rank {n}", n=terms.rank)
    parts = [rank, *(joined(" ", [label, signed(value)]) for label, value in steps if value)]
    return phrase(
        "Seuil {n} ({parts})",
        "Threshold {n} ({parts})",
        n=terms.threshold,
        parts=joined(", ", parts),
    )


def roll_title(number: int) -> Text:
    return phrase("Jet n° {n}", "Roll no. {n}", n=str(number))


def event_word(version: Version) -> Text:
    voided_again = version.event is Event.RESTORED and version.void
    return EVENTS[Event.VOIDED if voided_again else version.event]


def _attempt(terms: Terms) -> Text:
    parts: list[Value] = [terms.character, SKILLS[terms.skill]]
    if terms.target:
        parts.append(phrase("sur {name}", "on {name}", name=terms.target))
    return joined(" · ", parts)


def _shown(roll: Roll, title: Text) -> Lines:
    version = roll.present
    if version.hidden:
        return [[strong(title), " · ", _SECRET]]
    die = labelled(phrase("Dé {n}", "Die {n}", n=roll.die), "")
    return [
        [strong(title), " · ", _attempt(version.terms)],
        *remark(version.terms.note),
        [threshold_breakdown(version.terms)],
        [die, verdict(OUTCOMES[version.outcome], version.outcome.succeeded)],
    ]


@lines_of.register
def _rolled(result: Rolled) -> Lines:
    roll = result.roll
    lines = _shown(roll, roll_title(roll.number)) + effect_lines(result.effects)
    terms = roll.present.terms
    # A roll from the page has no post, so no blow can follow it.
    resists = terms.skill is Skill.RESISTANCE and roll.origin.source is not Source.PAGE
    if resists and terms.character_id and takes_effect(roll.present):
        text = Text(
            "CA doublée contre le prochain coup brut de ce message.",
            "AC doubled against the next raw blow in this post.",
        )
        lines.append([text])
    return lines


@lines_of.register
def _amended(result: RollAmended) -> Lines:
    roll, version = result.roll, result.roll.present
    title = joined(" ", [roll_title(roll.number), event_word(version)])
    if version.hidden:
        return _shown(roll, title)
    if version.void and version.event is not Event.REVEALED:
        lines: Lines = [[strong(title), " · ", _attempt(version.terms)]]
    else:
        lines = _shown(roll, title)
    if version.event is Event.CORRECTED:
        old = roll.versions[-2]
        text = phrase(
            "Même dé. Avant : {attempt}, seuil {n}, {outcome}",
            "Same die. Before: {attempt}, threshold {n}, {outcome}",
            attempt=_attempt(old.terms),
            n=old.terms.threshold,
            outcome=OUTCOMES[old.outcome],
        )
        lines.append([quiet(text)])
    elif version.event is Event.REVEALED and version.void:
        lines.append([Text("Ce jet a été annulé.", "This roll was voided.")])
    if version.reason:
        lines.append([labelled(Text("Motif", "Reason"), version.reason)])
    return lines + effect_lines(result.effects)


@lines_of.register
def _planned(result: RollPlanned) -> Lines:
    terms = result.terms
    title = Text("Jet secret", "Secret roll") if terms.secret else Text("Jet", "Roll")
    lines: Lines = [
        [strong(title), " · ", _attempt(terms)],
        *remark(terms.note),
        [threshold_breakdown(terms)],
        [
            phrase(
                "{n} % de chances de réussite", "{n}% chance of success", n=result.success_percent
            )
        ],
    ]
    if stake := _stake(terms):
        lines.append([labelled(Text("En cas de réussite", "On a success"), stake)])
    return lines


def _stake(terms: Terms) -> Text | None:
    if terms.damage is not None and terms.raw:
        return phrase("dégâts bruts {n}", "raw damage {n}", n=terms.damage)
    if terms.damage is not None:
        return phrase("dégâts {n}", "damage {n}", n=terms.damage)
    if terms.target and terms.skill is Skill.FIRST_AID:
        return phrase("jusqu'à +{n} PV", "up to +{n} HP", n=first_aid_hp(terms.rank))
    return None


def unconscious(name: str) -> Text:
    return phrase(
        "{name} est hors de combat (0 PV) et ne fait pas de jet.",
        "{name} is unconscious (0 HP) and makes no roll.",
        name=name,
    )


@lines_of.register
def _skipped(result: RollSkipped) -> Lines:
    return [[unconscious(result.name)]]
