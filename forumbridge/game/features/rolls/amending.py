"""Correcting, voiding and revealing a roll. The dice stay as they fell."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from forumbridge.game.context import CommandContext
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.features.gauges import WithEffects, effect_lines
from forumbridge.game.features.inventory import check_holds
from forumbridge.game.features.rolls import effects, spending
from forumbridge.game.features.rolls.contests import (
    Contest,
    contest_figures,
    contest_lines,
    contests_of,
)
from forumbridge.game.features.rolls.fields import CHECK, SKILL, circumstances, dice_field, given_in
from forumbridge.game.features.rolls.orders import RollOrder, order_of, terms_of, without_unused
from forumbridge.game.features.rolls.rolling import cannot_pay, cast
from forumbridge.game.features.rolls.spending import ItemSpent, spending_lines
from forumbridge.game.features.rolls.tags import as_typed
from forumbridge.game.features.rolls.wording import (
    attempt_text,
    event_word,
    outcome_name,
    roll_figures,
    roll_lines,
    roll_title,
)
from forumbridge.game.results import Lines, Result, heading, quiet
from forumbridge.game.tags import who
from forumbridge.game.tags.definition import GM_ONLY, RunningPost, TagDefinition, example
from forumbridge.game.tags.fields import NOTE, WHO, number_field
from forumbridge.game.tags.reading import Reading
from forumbridge.game.writer import LedgerWriter, clean_reason
from forumbridge.language import Text
from forumbridge.phrases import Value, as_text, joined, labelled, phrase, phrase_for
from rules.rulebook import HP, Rulebook
from storage import ledger, rolls
from storage.ledger import Command, CommandKind
from storage.roll_terms import Terms
from storage.rolls import Event, Roll, Version


@dataclass(frozen=True)
class RollAmended(WithEffects):
    """Corrected, voided or revealed: its latest version says which."""

    roll: Roll
    items: tuple[ItemSpent, ...] = ()
    contests: tuple[Contest, ...] = ()

    def lines(self) -> Lines:
        roll, version = self.roll, self.roll.present
        title = joined(" ", [roll_title(roll.number), event_word(version)])
        if version.hidden:
            return roll_lines(roll, title)
        if version.void and version.event is not Event.REVEALED:
            lines: Lines = [[*heading(title), " · ", attempt_text(version.terms)]]
        else:
            lines = roll_lines(roll, title)
        if version.event is Event.CORRECTED:
            lines.append([quiet(_before(roll.versions[-2], version))])
        elif version.event is Event.REVEALED and version.void:
            lines.append([phrase("This roll was voided.")])
        if version.reason:
            lines.append([labelled(phrase("Reason"), version.reason)])
        lines += spending_lines(self.items) + contest_lines(self.contests)
        return lines + effect_lines(self.effects)

    def figures(self) -> Iterable[object]:
        return (
            self.effects,
            roll_figures(self.roll),
            [item.given_back for item in self.items],
            contest_figures(self.contests),
        )


def _before(old: Version, new: Version) -> Text:
    threshold, name = old.judged.threshold, outcome_name(old)
    parts: list[Value] = [attempt_text(old.terms)]
    if threshold is not None:
        parts.append(phrase("threshold {n}", n=threshold))
    if old.judged.total != new.judged.total:
        parts.append(phrase("total {n}", n=old.judged.total))
    if len(old.judged.dice) == 1 and old.judged.dice == new.judged.dice:
        kept = phrase("Same die.")
    else:
        kept = phrase("No die is rolled again.")
    return kept + labelled(phrase("Before"), joined(", ", [*parts, *filter(None, [name])]))


def no_such_roll(number: int) -> GameError:
    error = refusal("There is no roll no. {n}.", n=str(number))
    return error.about("number")


def _existing(context: CommandContext, number: int) -> Roll:
    roll = rolls.get(context.db, number)
    if roll is None:
        raise no_such_roll(number)
    return roll


def unvoided_roll(context: CommandContext, number: int) -> Roll:
    roll = _existing(context, number)
    if roll.present.void:
        raise refusal("Roll no. {n} is void.", n=str(number)).about("number")
    return roll


def check_unchanged(context: CommandContext, number: int, versions_seen: int) -> None:
    """Refuse a form that was opened before the roll's latest version."""
    if versions_seen != len(unvoided_roll(context, number).versions):
        raise refusal("This roll has changed in the meantime. Check it, then try again.").about(
            "version"
        )


def required_reason(reason: str) -> str:
    if not clean_reason(reason):
        raise refusal("Give a reason: the players will read it.").about("reason")
    return reason


def _next_version(context: CommandContext, roll: Roll, event: Event, reason: str) -> Version:
    return replace(roll.present, origin=context.origin, event=event, reason=clean_reason(reason))


def _revise(writer: LedgerWriter, roll: Roll, version: Version) -> RollAmended:
    db = writer.context.db
    old = effects.effects_due(db, roll.key, with_hindsight=True)
    roll = rolls.add_version(db, roll, version)
    new = effects.effects_due(db, roll.key, with_hindsight=True)
    moved = tuple(effects.apply_amendment(writer, roll, old, new))
    contests = contests_of(roll, rolls.with_key(db, roll.key))
    return RollAmended(moved, roll, spending.settle(writer, roll), contests)


def _amend(context: CommandContext, roll: Roll, version: Version, kind: CommandKind) -> RollAmended:
    writer = LedgerWriter(
        context, kind, version.reason, roll_number=roll.number, roll_version=len(roll.versions)
    )
    return _revise(writer, roll, version)


def _as_then(new: Terms, old: Terms) -> Terms:
    """Give whatever the correction leaves alone the value that it had on the day of the roll."""
    new = replace(new, opposers=old.opposers, defends=old.defends)
    if new.character_id is not None and new.character_id == old.character_id:
        then = dict(old.values)
        values = tuple((name, then.get(name, value)) for name, value in new.values)
        new = replace(new, character=old.character, values=values)
        if _reads(new, "wound") and _reads(old, "wound"):
            new = replace(new, penalty=old.penalty)
        if _reads(new, "mod") and _reads(old, "mod"):
            new = replace(new, states=old.states)
        if new.skill == old.skill and not (new.rank_given or old.rank_given):
            new = replace(new, rank=old.rank)
    targets = {target.id: target for target in old.targets}
    if first := targets.get(new.target_id or 0):
        new = replace(new, target=first.name, target_ac=first.ac)
    return replace(new, more_targets=tuple(targets.get(t.id, t) for t in new.more_targets))


def _reads(terms: Terms, name: str) -> bool:
    return terms.check is not None and name in terms.check.uses(terms.given_threshold is not None)


def _check_could_roll(context: CommandContext, new: Terms, old: Terms, as_of: int | None) -> None:
    """Refuse a new roller who is down, and a new cost that cannot be paid."""
    roller, is_the_same = new.character_id, new.character_id == old.character_id
    if roller is None or (
        as_of is not None and ledger.first_command_on(context.db, roller) > as_of
    ):
        return
    sheet = context.stored(roller).seen_from(new.apart).sheet

    def value(gauge: str) -> int:
        since = (
            0
            if as_of is None
            else ledger.applied_since(context.db, roller, sheet.key(gauge), as_of)
        )
        return sheet[gauge] - since

    if sheet.rulebook.hp and not (is_the_same or value(HP)):
        raise refusal(
            "{name} is unconscious (0 {hp}): this roll cannot be theirs.",
            hp=sheet.rulebook.hp.name,
            name=new.character,
        ).about("character_id")
    for gauge, amount in new.cost.items():
        if amount - is_the_same * old.cost.get(gauge, 0) > value(gauge):
            raise GameError(cannot_pay(new, gauge), "skill")


def _check_new_terms(context: CommandContext, new: Terms, old: Terms) -> None:
    if new.defends and new.targets:
        raise refusal("This roll only opposes another: it takes no target.").about(
            "target_id", fix=""
        )
    opposing = {opposer.id for opposer in old.opposers}
    was, now = ({target.id for target in terms.targets} for terms in (old, new))
    if opposing & was and now - was - opposing:
        raise refusal(
            "This roll was opposed by its target's. To aim at another, void it and roll anew."
        ).about("target_id")
    sides = [{term.sides for term in terms.expression.dice} for terms in (old, new)]
    if new.check is None and sides[0] - sides[1] and sides[1] - sides[0]:
        raise refusal("Other dice would be a new roll. Void this one, and roll anew.").about("dice")
    is_same_use = (new.character_id, new.item_key) == (old.character_id, old.item_key)
    if new.item and new.character_id is not None and not is_same_use:
        check_holds(context.character(new.character_id), new.item)


def correct(
    context: CommandContext, number: int, order: RollOrder, reason: str, as_of: int | None = None
) -> RollAmended:
    """A correction neither hides nor reveals: ``order.secret`` is ignored.

    A post gives ``as_of``, the last command before it, so that its dice cannot decide a refusal.
    """
    roll = unvoided_roll(context, number)
    old = roll.present.terms
    order = replace(order, secret=old.secret, topic_id=roll.origin.topic_id, apart=old.apart)
    terms = _as_then(terms_of(context, order, old.rulebook), old)
    _check_could_roll(context, terms, old, as_of)
    _check_new_terms(context, terms, old)
    # To refuse this for a secret roll would let its terms be guessed.
    if terms == old and not roll.present.hidden:
        raise refusal("This correction changes nothing.")
    version = replace(_next_version(context, roll, Event.CORRECTED, reason), terms=terms)
    version = cast(context.game, roll.key, roll.place, version, roll.versions)
    return _amend(context, roll, version, CommandKind.CORRECT)


def void(context: CommandContext, number: int, reason: str) -> RollAmended:
    roll = unvoided_roll(context, number)
    version = replace(_next_version(context, roll, Event.VOIDED, reason), void=True)
    return _amend(context, roll, version, CommandKind.VOID)


def restore(writer: LedgerWriter, amendment: Command, again: bool) -> RollAmended:
    """Undo a correction or a void. With ``again``, redo it."""
    roll, made = _existing(writer.context, amendment.roll_number or 0), amendment.roll_version or 0
    before, after = roll.versions[made - 1], roll.versions[made]
    if _ruling(roll.present) not in (_ruling(before), _ruling(after)):
        raise refusal(
            "Roll no. {n} has changed since. Undo what came after first, or correct the roll.",
            n=str(roll.number),
        ).about("command_id")
    version = replace(
        after if again else before,
        origin=writer.context.origin,
        event=Event.RESTORED,
        reason=writer.reason,
    )
    return _revise(writer, roll, version)


def _ruling(version: Version) -> tuple[Terms, bool]:
    return version.terms, version.void


def reveal(context: CommandContext, number: int, reason: str) -> RollAmended:
    roll = _existing(context, number)
    if not roll.present.hidden:
        raise refusal("Roll no. {n} is already there for all to see.", n=str(number)).about(
            "number"
        )
    version = replace(_next_version(context, roll, Event.REVEALED, reason), hidden=False)
    roll = rolls.add_version(context.db, roll, version)
    return RollAmended((), roll, contests=contests_of(roll, rolls.with_key(context.db, roll.key)))


ROLL_NUMBER = number_field("number", phrase("the roll's number"), "a_roll? number_sign? number")


def _earlier_roll(post: RunningPost, reading: Reading) -> Roll:
    number = reading.one(ROLL_NUMBER)
    # Which numbers this very post gives out depends on its dice, and a refusal must not.
    if number > post.last_earlier_roll:
        raise no_such_roll(number)
    return unvoided_roll(post.context, number)


def _with_roller(post: RunningPost, reading: Reading, order: RollOrder) -> RollOrder:
    names = reading.names()
    if not names:
        return order
    if len(names) == 1 and names[0].bearers is None and names[0].count is None:
        return replace(order, character_id=None, name=names[0].spelling)
    return replace(order, character_id=who.only_one(post, names), name="", rank=None)


def _rulebook_of_roll(post: RunningPost, reading: Reading) -> Rulebook | None:
    roll = rolls.get(post.context.db, reading.get(ROLL_NUMBER) or 0)
    return roll.present.terms.rulebook if roll else None


def _corrected(post: RunningPost, reading: Reading, terms: Terms) -> RollOrder:
    """What the roll had and can no longer use is dropped. What the tag gives never is."""
    order, given = order_of(terms), given_in(reading, terms.rulebook)
    order = _with_roller(post, reading, order)
    if order.skill in terms.rulebook.attributes and "attribute" in given:
        order = replace(order, skill=None)
    order = as_typed(post, reading, order, terms.rulebook)
    kept = without_unused(order, terms.rulebook)
    typed = {
        name: given[name] for name in ("rank", "difficulty", "bonus", "modifier") if name in given
    }
    return replace(kept, **typed)


def _correct(post: RunningPost, reading: Reading) -> list[Result]:
    roll = _earlier_roll(post, reading)
    order = _corrected(post, reading, roll.present.terms)
    try:
        return [correct(post.context, roll.number, order, reading.note, post.last_earlier_command)]
    except GameError as error:
        if not roll.present.hidden:
            raise
        # The true cause could name who rolled, or for what.
        raise refusal("This roll is secret: make this correction on the admin page.") from error


def _void(post: RunningPost, reading: Reading) -> list[Result]:
    return [void(post.context, _earlier_roll(post, reading).number, reading.note)]


VOID = TagDefinition(
    keyword=phrase_for("amending", "void"),
    other_keywords=("annulation", "annule", "cancel", "undo"),
    title=phrase("Voiding a roll"),
    examples=(
        example("Its effects are taken back, and it stays in the log", '[void 42 | "duplicate"]'),
    ),
    required=(ROLL_NUMBER,),
    optional=(NOTE,),
    effect=_void,
    roles=GM_ONLY,
)


def _sample_change(rulebook: Rulebook) -> Text:
    levels, used = rulebook.difficulties, rulebook.first_check.uses()
    level = levels.get("easy") or next((each for each in levels.values() if not each.default), None)
    if level and "difficulty" in used:
        return as_text(level.name)
    return as_text("mod +1" if "mod" in used else "Mira")


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    yield TagDefinition(
        keyword=phrase("correct"),
        other_keywords=("correction", "corrige"),
        title=phrase("Correcting a roll"),
        examples=(
            example(
                "The die stays, the effects follow",
                "[correct 42 | {change}]",
                change=_sample_change(rulebook),
            ),
        ),
        required=(ROLL_NUMBER,),
        optional=(WHO, SKILL, CHECK, dice_field(rulebook), *circumstances(rulebook), NOTE),
        effect=_correct,
        roles=GM_ONLY,
        new_names_with=("rank", "threshold"),
        rulebook_of=_rulebook_of_roll,
    )
    yield VOID
