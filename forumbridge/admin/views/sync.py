"""Settings for what the bot keeps up to date on the board, and the private word's button."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from werkzeug import Response
from wtforms import BooleanField, StringField, TextAreaField
from wtforms.validators import Length

from forumbridge.admin.web import context, guard, settings
from forumbridge.admin.web.forms import VERBATIM, AdminForm, Done, Refusal, attempt, finish, press
from forumbridge.admin.web.settings import SettingsForm, live_board
from forumbridge.alert_kinds import AlertKind
from forumbridge.config import LARGEST_ID, LONGEST_NOTE
from forumbridge.forum.abilities import KeepsMemberFields
from forumbridge.forum.http.site import Site
from forumbridge.forum.member_fields import FieldType, Place
from forumbridge.game.published import figure_names, player_characters, profile_characters
from forumbridge.language import Text
from forumbridge.worker.sync.field_writes import comparison
from forumbridge.worker.sync.private_word import queue_note, short_post_words
from forumbridge.worker.sync.profiles import fields_chosen
from storage import alerts, members, private_notes, sync
from storage.characters import Character
from storage.members import ListedField, Verdict
from storage.private_notes import NoteState, PrivateNote, key_of_word
from storage.sync import Part


@dataclass(frozen=True)
class Standing:
    problem: Text | None
    is_in_step: bool


def standing(part: Part) -> Standing:
    db = context.database()
    alert, state = alerts.get(db, AlertKind.SYNC_FAILED, part), sync.part_states(db).get(part)
    return Standing(Text(alert.fr, alert.en) if alert else None, bool(state and state.in_step_at))


NAME = "{name}"


@dataclass(frozen=True)
class Offer:
    text: str
    # None until the GM has tapped.
    state: NoteState | None


def usual_note(name: str) -> str:
    return short_post_words(context.game(), name).plain()


def note_for(name: str) -> str:
    """Write the private note, in the GM's own words if the settings hold any."""
    config = context.config()
    return (config.sync.private_note.replace(NAME, name) if config else "") or usual_note(name)


def offer(post_id: int, name: str) -> Offer | None:
    """Return the note to offer beside a post, or None while the private word is turned off."""
    if not context.campaign().config.sync.private_word:
        return None
    if note := private_notes.get(context.database(), key_of_word(post_id)):
        return Offer(note.text, note.state)
    return Offer(note_for(name), None)


def send_private_word() -> Response:
    back = guard.local_path(request.form.get("back"), url_for("overview.index"))

    def queue() -> Done:
        post_id, topic_id, author_id = (
            request.form.get(name, 0, type=int) for name in ("post_id", "topic_id", "author_id")
        )
        if not all(0 < each <= LARGEST_ID for each in (post_id, topic_id, author_id)):
            raise Refusal(gettext("The bot does not know who wrote this post. Nothing was sent."))
        text = "\n".join(request.form.get("note", "").strip().splitlines())
        text = text.replace(NAME, request.form.get("name", ""))
        if not 0 < len(text) <= LONGEST_NOTE:
            raise Refusal(
                gettext(
                    "Write a note of at most %(most)d characters. Nothing was sent.",
                    most=LONGEST_NOTE,
                )
            )
        queue_note(
            context.campaign(),
            PrivateNote(key_of_word(post_id), post_id, topic_id, author_id, text),
        )
        return Done(gettext("The bot is sending your note."), back)

    response = press(queue, back)
    context.service().schedule.wake()
    return response


# A number, or the address of a topic on Forumactif, phpBB or MyBB.
_TOPIC = re.compile(r"(?:^(?=[0-9]+$)|/t|[?&]t(?:id)?=|/thread-)([1-9][0-9]{0,11})(?![0-9])")


class SyncForm(SettingsForm):
    keys = {  # noqa: RUF012
        name: f"sync.{name}"
        for name in ("sheets_topic", "tidy_refusals", "private_word", "private_note")
    }

    sheets_topic = StringField(
        lazy_gettext("Address or number of the topic"),
        [Length(max=500)],
        description=lazy_gettext("Leave it empty to have no sheets topic."),
        render_kw=VERBATIM | {"inputmode": "url"},
    )
    tidy_refusals = BooleanField(
        lazy_gettext("Shorten a refusal once its post is mended"),
        description=lazy_gettext("It becomes one grey line. A result is never edited."),
    )
    private_word = BooleanField(
        lazy_gettext("Let me send a private word about a short post"),
        description=lazy_gettext(
            "The bot sends it only when you tap, and only once for a post. Its account needs the "
            "right to send private messages."
        ),
    )
    private_note = TextAreaField(
        lazy_gettext("Your note"),
        [Length(max=LONGEST_NOTE)],
        description=lazy_gettext("{name} becomes the character's name."),
    )

    def values(self) -> dict[str, object]:
        typed = (self.sheets_topic.data or "").strip()
        topic = _TOPIC.search(typed)
        if "/" in typed and Site(self.config.forum.url).address(_with_scheme(typed)) is None:
            raise Refusal(gettext("This address is not on your board."), "sheets_topic")
        if typed and not topic:
            message = gettext(
                "Open the topic from its section and paste its address, or its number."
            )
            raise Refusal(message, "sheets_topic")
        note = "\n".join((self.private_note.data or "").strip().splitlines())
        return {
            "sync.sheets_topic": int(topic[1]) if topic else None,
            "sync.tidy_refusals": self.tidy_refusals.data,
            "sync.private_word": self.private_word.data,
            # The usual words are not stored, so that they follow the bot's language.
            "sync.private_note": "" if note == usual_note(NAME) else note,
        }


def _with_scheme(address: str) -> str:
    """A phone copies an address without it."""
    return f"https://{address}" if re.match(r"[\w.-]+\.\w+(:[0-9]+)?/", address) else address


def index() -> ResponseReturnValue:
    campaign = context.campaign()
    form, topic_id = SyncForm(campaign.config), campaign.config.sync.sheets_topic or 0
    if not form.is_submitted():
        form.private_note.data = form.private_note.data or usual_note(NAME)

    def save() -> Response:
        with settings.changing() as config:
            settings.save(form.changes_to(config, form.values()))
        message = gettext("Saved. The bot uses these settings from now on.")
        return finish(Done(message, url_for(".index")))

    first = sync.sheet_posts_in(campaign.db, topic_id).get(1)
    return attempt(form, save) or render_template(
        "sync/index.html",
        form=form,
        standings={part.name.lower(): standing(part) for part in Part},
        post_url=first and first.post_id and campaign.board.post_url(topic_id, first.post_id),
        title=first and first.title,
        has_fields=isinstance(campaign.board, KeepsMemberFields),
    )


def check_again() -> Response:
    def doubt() -> Done:
        sync.doubt_the_board(context.database())
        sync.allow_sending(context.database())
        return Done(gettext("The bot is comparing the board with the sheets."), url_for(".index"))

    response = press(doubt, url_for(".index"))
    context.service().schedule.wake()
    return response


# A player may have no character sheet yet, or have left the board.
_MEMBERS_TRIED = 3
_TRIALS = (Verdict.ACCEPTED, Verdict.NOT_ACCEPTED)


class FieldsForm(SettingsForm):
    """Its lists depend on the game and the board, so the template draws them."""

    keys = {name: f"sync.{name}" for name in (*Place, "profile_characters")}  # noqa: RUF012


def choose_fields(place: str) -> ResponseReturnValue:
    form = FieldsForm(context.campaign().config)
    return attempt(form, lambda: _save(form, _offered(place))) or _page(form, _offered(place))


def read_again(place: str) -> ResponseReturnValue:
    form, where = AdminForm(), _offered(place)
    response = attempt(form, lambda: _read(where))
    return response or _page(FieldsForm(context.campaign().config), where, form.form_errors)


def resume(place: str) -> Response:
    """Write again after a write that did harm. The next one is a trial."""
    db, where, here = context.database(), _offered(place), url_for(".fields", place=place)

    def change() -> Done:
        for write in members.writes(db, where, Verdict.HARMFUL):
            members.save_write(db, replace(write, verdict=Verdict.HARM_SEEN))
            members.forget_writes(db, where, *_TRIALS)
        sync.forget_part(db, Part[where.name])
        alerts.clear(db, AlertKind.SYNC_FAILED, Part[where.name])
        return Done(gettext("The bot will make a new trial at its next write."), here)

    response = press(change, here)
    context.service().schedule.wake()
    return response


def replace_old_text(place: str) -> Response:
    db, where, here = context.database(), _offered(place), url_for(".fields", place=place)

    def agree() -> Done:
        for value in members.old_values(db, where):
            members.keep_old_value(db, replace(value, may_be_replaced=True))
        sync.doubt_the_board(db)
        return Done(gettext("The bot will replace them. The old values stay listed here."), here)

    response = press(agree, here)
    context.service().schedule.wake()
    return response


def _offered(place: str) -> Place:
    if not isinstance(context.campaign().board, KeepsMemberFields):
        abort(404)
    return Place(place)


def _page(form: FieldsForm, place: Place, errors: list[str] | None = None) -> str:
    db, game, chosen = context.database(), context.game(), fields_chosen(context.campaign(), place)
    listed = [each for each in members.listed(db, place) if each.type != FieldType.OTHER]
    unlisted = set(chosen.values()) - {each.id for each in listed}
    shown = profile_characters(game, form.config.sync.profile_characters)
    return render_template(
        "sync/fields.html",
        form=form,
        errors=errors or [],
        place=place,
        standing=standing(Part[place.name]),
        figures=figure_names(game.rulebook),
        fields=listed + [ListedField(place, each, "", "", "") for each in sorted(unlisted)],
        chosen=chosen,
        picked=_picked() if request.endpoint == "sync.fields" and form.is_submitted() else chosen,
        players=[(each, shown[account_id]) for account_id, each in _with_several().items()],
        trials=members.writes(db, place, *_TRIALS)[:1],
        harms=members.writes(db, place, Verdict.HARMFUL, Verdict.HARM_SEEN),
        old_values=[each for each in members.old_values(db, place) if each.content],
        comparison=comparison,
    )


def _with_several() -> dict[int, list[Character]]:
    by_player = defaultdict(list)
    for character in player_characters(context.game()):
        by_player[character.owner_id].append(character)
    return {player: each for player, each in by_player.items() if player and len(each) > 1}


def _picked() -> dict[str, int]:
    keys = figure_names(context.rulebook())
    return {key: id_ for key in keys if (id_ := request.form.get(f"figure-{key}", 0, type=int))}


def _save(form: FieldsForm, place: Place) -> Response:
    picked = _picked()
    if len(set(picked.values())) < len(picked):
        raise Refusal(gettext("A field can show only one value. Nothing was saved."))
    asked = {request.form.get(f"player-{player}", type=int) for player in _with_several()}
    characters = [x.id for each in _with_several().values() for x in each if x.id in asked]
    values = {f"sync.{place}": picked, "sync.profile_characters": tuple(characters)}
    with settings.changing() as config:
        changes = form.changes_to(config, values)
        if f"sync.{place}" in changes:
            members.forget_writes(context.database(), place, *_TRIALS)
        settings.save(changes)
    message = gettext("Saved. The bot uses these settings from now on.")
    return finish(Done(message, url_for(".fields", place=place)))


def _read(place: Place) -> Response:
    """Read the fields on a player's page, which also shows whether the bot may edit them."""
    players = profile_characters(context.game(), ())
    if not players:
        raise Refusal(gettext("First give a sheet its player's account number."))
    with live_board(context.campaign().config) as board:
        assert isinstance(board, KeepsMemberFields)
        pages = (board.member_fields(place, each) for each in list(players)[:_MEMBERS_TRIED])
        page = next((page for page in pages if page.fields), None)
    if page is None:
        raise Refusal(
            gettext(
                "The bot sees no field. Create the fields on the board, and give the bot the right "
                "described below."
            )
        )
    found = (x for x in page.fields.values() if not x.is_automatic)
    rows = [ListedField(place, x.id, x.name, x.type, x.content) for x in found]
    members.replace_listed(context.database(), place, rows)
    message = gettext(
        "Fields read from the player of %(name)s.", name=players[page.account_id].name
    )
    return finish(Done(message, url_for(".fields", place=place)))


blueprint = Blueprint("sync", __name__)

_PLACE = f"/settings/sync/<any({', '.join(Place)}):place>"
blueprint.add_url_rule("/settings/sync", "index", index, methods=["GET", "POST"])
blueprint.add_url_rule("/settings/sync/check", "check", check_again, methods=["POST"])
blueprint.add_url_rule(_PLACE, "fields", choose_fields, methods=["GET", "POST"])
blueprint.add_url_rule(f"{_PLACE}/read", "read_fields", read_again, methods=["POST"])
blueprint.add_url_rule(f"{_PLACE}/resume", "resume", resume, methods=["POST"])
blueprint.add_url_rule(f"{_PLACE}/replace", "replace", replace_old_text, methods=["POST"])
blueprint.add_url_rule("/private-word", "private_word", send_private_word, methods=["POST"])
blueprint.add_app_template_global(
    lambda: context.campaign().config.sync.private_word, "offers_private_word"
)
blueprint.add_app_template_global(offer, "private_word_offer")
