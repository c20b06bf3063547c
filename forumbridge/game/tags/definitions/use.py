"""``utiliser``: an item's care, to its holder by default."""

from collections.abc import Iterator

from forumbridge.game.commands.results import Result
from forumbridge.game.commands.rolls import rolling, using, weapons
from forumbridge.game.commands.rolls.rolling import RollOrder
from forumbridge.game.commands.things.naming import item_named
from forumbridge.game.errors import refusal
from forumbridge.game.names.absence import why_absent
from forumbridge.game.names.spelling import check_spelling
from forumbridge.game.tags import who
from forumbridge.game.tags.definitions.item_fields import item_field, only_lot
from forumbridge.game.tags.definitions.items import item_of
from forumbridge.game.tags.definitions.roll_fields import TARGET
from forumbridge.game.tags.grammar.fields import NOTE, WHO
from forumbridge.game.tags.grammar.reading import Reading
from forumbridge.game.tags.running_post import RunningPost
from forumbridge.game.tags.tag import TagDefinition, example
from forumbridge.game.text.folding import near_miss
from forumbridge.game.text.phrases import as_text, quoted
from forumbridge.language import Text
from rules.rulebook import Item, Rulebook
from rules.sheet import Sheet
from storage.dice.roll_terms import Purpose


def _user(post: RunningPost, reading: Reading) -> int | str:
    """An id, or a name with no sheet, which must not be a slip for one that has."""
    named, *others = reading.names()
    if others or named.bearers or named.count is not None:
        return who.only_one(post, reading.names())
    if absent := why_absent(post.roster, named.spelling):
        raise absent
    if guess := near_miss(named.spelling, post.roster.resembling(named.spelling)):
        raise refusal(
            "{typed} n'est pas reconnu. Vouliez-vous dire {guess} ?",
            "{typed} is not known. Did you mean {guess}?",
            typed=quoted(named.spelling),
            guess=guess,
        ).about(WHO.name, fix=guess)
    check_spelling(named.spelling, WHO.name)
    return named.spelling


def _check_is_no_weapon(item: Item) -> None:
    if item.damage and not item.heals:
        raise refusal(
            "« {item} » fait des dégâts : utilisez « jet » à la place de « utiliser ».",
            "“{item}” deals damage: write “roll” in place of “use”.",
            item=item.name,
        )


def _rolled(post: RunningPost, order: RollOrder) -> Result:
    """Numbered like any roll, so that voiding it gives the item back. It works at 0 too."""
    (place,) = post.take_places(1)
    terms = rolling.checked_terms(post.context, order)
    if not post.draft:
        return rolling.roll(post.context, terms, post.key, place)
    if item := weapons.consumed_by(terms):
        post.unspent += ((order.character_id or 0, item),)
    return rolling.plan(post.context, order)


def _use(post: RunningPost, reading: Reading) -> list[Result]:
    user, typed, targets = _user(post, reading), only_lot(reading).name, reading.names(TARGET)
    holder_id = user if isinstance(user, int) else None
    if holder_id is None:
        sheet = Sheet(rulebook=post.rulebook)
        item = item_named(typed, sheet)
    else:
        item, sheet = item_of(post, holder_id, typed, 1), post.context.character(holder_id).sheet
    _check_is_no_weapon(item)
    target_id = who.only_one(post, targets or reading.names(), anyone=True)
    care = using.care_of(item, sheet)
    if care is None or not care.dice:
        return [using.use(post.context, user, item, target_id, reading.note)]
    order = RollOrder(
        character_id=holder_id,
        name=user if isinstance(user, str) else "",
        target_id=target_id,
        note=reading.note,
        purpose=Purpose.CARE,
        dice=care.text,
        item=item.key,
    )
    return [_rolled(post, order)]


def tags(rulebook: Rulebook) -> Iterator[TagDefinition]:
    item = item_field(rulebook)
    healing = (as_text(each.name) for each in rulebook.items.values() if each.heals)
    yield TagDefinition(
        keyword=Text("utiliser", "use"),
        other_keywords=("utilise",),
        title=Text("Utiliser un objet", "Using an item"),
        examples=(
            example(
                "Trouver un objet, puis s'en servir. S'il soigne, c'est par défaut son porteur",
                "Find an item, then use it. If it heals, by default it heals its holder",
                "[objet Mira | {x}] [utiliser Mira | {x} | sur Kaël]",
                "[item Mira | {x}] [use Mira | {x} | on Kaël]",
                x=next(healing, Text("lampe torche", "flashlight")),
            ),
        ),
        required=(WHO, item),
        optional=(TARGET, NOTE),
        effect=_use,
        new_names_with=TARGET,
    )
