"""The fields that the forms of the game share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import Any

from flask_babel import LazyString, gettext, lazy_gettext
from markupsafe import Markup
from wtforms import SelectChoice, SelectField, StringField
from wtforms.validators import InputRequired, Optional
from wtforms.widgets import html_params

from forumbridge.admin.web import context
from forumbridge.admin.web.forms import WholeNumberField
from forumbridge.admin.web.translation import say
from forumbridge.folding import fold
from forumbridge.language import Text
from storage import characters, topics
from storage.topics import Topic

RECENT_TOPICS = 20

Choices = Sequence[tuple[int, str]]


class _LazyText(LazyString):  # type: ignore[misc]
    def __html__(self) -> str:
        """Flask-Babel's would pass for markup, and this may be a stranger's rulebook."""
        return escape(str(self))


def lazily(text: Text) -> Any:
    return _LazyText(say, text)


def number_field(
    label: str, *, required: bool = False, signed: bool = False, **options: Any
) -> WholeNumberField:
    """A phone's number pad may have no minus."""
    return WholeNumberField(
        label,
        [InputRequired() if required else Optional()],
        render_kw={"inputmode": "text" if signed else "numeric", "autocomplete": "off"},
        **options,
    )


def reason_field() -> StringField:
    return StringField(lazy_gettext("Reason (optional)"), default="")


def word_field(
    label: str, words: Mapping[Any, Text], *, blank: str = "", by_name: bool = False, **options: Any
) -> SelectField:
    """Make a field for one member of an enum, or for None if there is a ``blank`` choice."""
    members = {member.value: member for member in words}

    def choices() -> list[SelectChoice]:
        found = [SelectChoice(member.value, say(word)) for member, word in words.items()]
        if by_name:
            found.sort(key=lambda choice: fold(choice.label or ""))
        return [SelectChoice("", blank), *found] if blank else found

    def member_of(value: str | None) -> object:
        if value and value not in members:
            raise ValueError
        return members.get(value)

    validators = [Optional()] if blank else []
    return SelectField(label, validators, coerce=member_of, choices=choices, **options)


class PickField(WholeNumberField):
    """An id, or None. The command checks it, so the list is needed only to draw the field."""

    def __init__(self, label: str, blank: str, **options: Any) -> None:
        super().__init__(label, [Optional()], **options)
        self.blank = blank
        # Under the label "", choices stand in no group.
        self.groups: Sequence[tuple[str, Choices]] = ()

    def __call__(self, **attributes: object) -> Markup:
        # WTForms' own widget is ten times slower, which shows with hundreds of sheets.
        parts = [f'<option value="">{escape(str(self.blank))}</option>']
        for label, choices in self.groups:
            listed = "".join(
                f'<option value="{id_}"{" selected" * (id_ == self.data)}>{escape(name)}</option>'
                for id_, name in choices
            )
            parts.append(
                f'<optgroup label="{escape(label)}">{listed}</optgroup>' if label else listed
            )
        opening = html_params(id=self.id, name=self.name, **attributes)
        return Markup(f"<select {opening}>{''.join(parts)}</select>")


def recent_topics(also: int | None = None) -> list[Topic]:
    db = context.database()
    found = [topic for topic in topics.most_recent(db, RECENT_TOPICS) if not topic.is_gone]
    if also and all(topic.id != also for topic in found):
        found.append(topic_numbered(also))
    return found


def topic_numbered(topic_id: int) -> Topic:
    unknown = Topic(topic_id, gettext("Topic %(number)d", number=topic_id), cursor=0, floor=0)
    return topics.get(context.database(), topic_id) or unknown


def offer_topics(field: PickField) -> None:
    field.groups = [("", [(topic.id, topic.title) for topic in recent_topics(field.data)])]


def offer_characters(*fields: PickField, npcs_of: Iterable[Topic] = ()) -> None:
    """Offer the sheets in play, the NPCs of these topics, and whoever is picked already."""
    db, titles = context.database(), {topic.id: topic.title for topic in npcs_of}
    sheets, npcs = characters.choices(db), characters.npc_choices(db, list(titles))
    groups = [("", sheets), *((title, npcs[id_]) for id_, title in titles.items() if id_ in npcs)]
    picked = {field.data for field in fields if field.data}
    if unlisted := picked.difference(*(dict(choices) for _label, choices in groups)):
        groups.append(("", [(c.id, c.name) for c in characters.several(db, list(unlisted))]))
    for field in fields:
        field.groups = groups


def key_field(
    label: str, words: Callable[[Any], Mapping[str, Text]], **options: Any
) -> SelectField:
    """Make a field for a key of the form's rulebook, or None for "".

    ``words`` gives the choices.
    """

    def choices(form: Any, _field: SelectField) -> list[SelectChoice]:
        return [SelectChoice(key, say(word)) for key, word in words(form).items()]

    return SelectField(
        label, [Optional()], coerce=lambda key: key or None, choices=choices, **options
    )
