"""How a roll came to its figures: its threshold, its faces and its total."""

from collections.abc import Sequence

from forumbridge.game.text.phrases import Value, as_text, joined, phrase, signed
from forumbridge.game.text.vocabulary import name_of
from forumbridge.language import Text
from rules.dice.expressions import DiceTerm, Expression
from rules.dice.throwing import Die
from storage.dice.roll_terms import Terms
from storage.dice.rolls import Version


def _label(name: str, terms: Terms) -> Value:
    rulebook = terms.rulebook
    if name == "wound":
        states = (state for gauge in rulebook.gauges.values() for state in gauge.states)
        fitting = (state.name for state in states if state.wound == terms.penalty)
        return next(fitting, Text("blessures", "wounds"))
    if name == "difficulty" and terms.difficulty:
        return rulebook.difficulties[terms.difficulty].name
    if name == "bonus" and rulebook.bonus:
        return rulebook.bonus.name
    if name == "rank":
        return Text("rang", "rank")
    if name == "level":
        return Text("niveau", "level")
    return name_of(terms.attribute or name if name == "attribute" else name, rulebook)


def _parts(expression: Expression, terms: Terms) -> list[Text]:
    """Each name that counts. After the first, its sign says which way it pulls."""
    names, rolled, parts = terms.names, (0,) * len(expression.dice), []
    whole = expression.value(names, rolled)
    for name in expression.names:
        value = names.get(name, 0)
        pull = whole - expression.value(names | {name: 0}, rolled) if value else 0
        leads = name == expression.names[0] and (name == "rank" or not expression.dice)
        if name == "mod" and terms.states:
            shares = (("mod", terms.modifier), *terms.states)
            way = -1 if pull * value < 0 else 1
            parts += [joined(" ", [label, signed(way * n)]) for label, n in shares if n]
        elif value or (leads and name == "rank"):
            figure = value if leads else signed(-value if pull * value < 0 else value)
            parts.append(joined(" ", [_label(name, terms), figure]))
    return parts


def _with_parts(text: Text, parts: Sequence[Value]) -> Text:
    return joined("", [text, " (", joined(", ", parts), ")"]) if parts else text


def threshold_breakdown(terms: Terms) -> Text:
    """The threshold, and all that went into it. Empty for a roll that has none."""
    if terms.threshold is None:
        return as_text("")
    expression = terms.check.threshold if terms.check and terms.given_threshold is None else None
    parts: Sequence[Value] = _parts(expression, terms) if expression else []
    if expression and expression.tree == "difficulty":
        parts = [_label("difficulty", terms)]
    return _with_parts(phrase("Seuil {n}", "Threshold {n}", n=terms.threshold), parts)


def faces(dice: Sequence[Die]) -> Text:
    """A die that is dropped stands in parentheses, and one that exploded shows each throw."""
    throws = (("+".join(map(str, die.throws)), die.kept) for die in dice)
    shown = ", ".join(face if kept else f"({face})" for face, kept in throws)
    if not dice:
        return Text("Aucun dé", "No dice")
    return joined(" ", [Text("Dé", "Die") if len(dice) == 1 else Text("Dés", "Dice"), shown])


def throw_breakdown(version: Version) -> Text:
    """The faces, then the total if it is anything else than the one face."""
    terms, judged = version.terms, version.judged
    expression, pieces = terms.expression, [faces(judged.dice)]
    term = expression.tree
    if not (
        isinstance(term, DiceTerm) and [die.throws for die in judged.dice] == [(judged.total,)]
    ):
        counts = isinstance(term, DiceTerm) and term.goal is not None
        total = phrase("{n} succès", "hits {n}", n=judged.total) if counts else None
        total = total or phrase("total {n}", "total {n}", n=judged.total)
        pieces.append(_with_parts(total, _parts(expression, terms)))
    if terms.check and "margin" in terms.check.outcome_names and judged.threshold is not None:
        pieces.append(phrase("marge {n}", "margin {n}", n=signed(judged.margin or 0)))
    return joined(" · ", pieces)
