import re
from collections import Counter, defaultdict
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from forumbridge.game.catalogue import catalogue_of
from forumbridge.game.errors import GameError
from forumbridge.game.files.sheet_export import sheets_csv
from forumbridge.game.posts.finding import fingerprint
from forumbridge.game.posts.resolving import player_tags, tags_in
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK
from rules.sheet import Tally
from storage import characters, ledger, loans
from storage.characters import Detail
from storage.database import dry_run
from tests.game.campaign import TOPIC, Campaign, with_the_party
from tests.support.speed import new_campaign

SHEETS = st.sampled_from(["Kaël", "Mira", "T'Raï", "Jax", "Oro"])
FIGHTERS = SHEETS | st.sampled_from(["Trooper 1", "Trooper 2"])
GROUPS = st.lists(SHEETS, min_size=1, max_size=3, unique=True).map(", ".join)
SMALL, LARGE = st.integers(1, 30), st.integers(1, 700)
ROLLS = st.integers(1, 4)


def tag(pattern, *values):
    return st.builds(pattern.format, *values)


def one_of(*words):
    return st.sampled_from(words)


TRANSFER = tag("[transfert {} | vers {} | {}]", SHEETS, SHEETS, LARGE)
LEDGER_TAGS = st.one_of(
    tag("[dégâts {} | {} {}]", FIGHTERS | st.just("Trooper"), one_of("", "brut"), SMALL),
    tag("[soins {} | {}]", FIGHTERS, SMALL | st.just("tout")),
    tag("[jet {} | Tir | sur {} | {} {}]", FIGHTERS, FIGHTERS, one_of("dégâts", "brut"), SMALL),
    tag("[jet Mira | Secours | sur {}]", FIGHTERS),
    tag("[xp {} | {}{} | {}]", GROUPS, one_of("+", "-"), LARGE, one_of("chacun", "split")),
    tag("[progression {} | {}]", SHEETS, one_of("For", "Tir", "Survie")),
    tag("[crédits {} | {}{}]", GROUPS, one_of("+", "-"), LARGE),
    TRANSFER,
    tag("[prêt {} | {} | {}% | 9 jours]", SHEETS, LARGE, SMALL),
    tag("[remboursement {} | {}]", SHEETS, SMALL),
    tag("[corriger {} | {}]", ROLLS, one_of("TF", "TD", "dégâts 7", "sur Jax", "Mira")),
    tag("[annuler {}]", ROLLS),
    st.just("[pnj Trooper x2 | pv 12 | ca 1 | Tir 9]"),
)
TAGS = LEDGER_TAGS | tag("[jet {} | Résistance | TF]", FIGHTERS | st.just("Trooper"))
D20 = st.lists(st.integers(1, 20), min_size=8, max_size=8)
POSTS = st.tuples(st.lists(TAGS, min_size=1, max_size=3).map("".join), D20)
# A number is an undo, counted back from the last command.
STEPS = st.lists(POSTS | st.integers(0, 6), min_size=4, max_size=14)


def played(steps):
    campaign = with_the_party()
    campaign.play("[pnj Trooper x2 | pv 20 | ca 2 | Tir 10]")
    campaign.play(
        "[jet Trooper 1 | Résistance] [jet Kaël, Jax | Tir | sur Trooper 1 | brut 6]", 1, 2
    )
    for step in steps:
        if isinstance(step, int):
            with suppress(GameError):
                campaign.undo(campaign.last_command() - step)
        else:
            campaign.post(step[0], *step[1])
    return campaign


def everyone(campaign):
    return characters.all_sheets(campaign.db) + characters.all_topic_npcs(campaign.db)


def total(campaign, stat):
    return sum(character.sheet[stat] for character in everyone(campaign))


@settings(max_examples=40)
@given(STEPS)
def test_every_sheet_is_the_replay_of_its_ledger_and_stays_in_range(steps):
    campaign = played(steps)
    sums, details, debts = defaultdict(Counter), defaultdict(dict), Counter()
    for entry in ledger.all_entries(campaign.db):
        change = entry.change
        if isinstance(change.field, Detail):
            details[entry.character_id][change.field] = change.new
        elif change.loan_id:
            debts[change.loan_id] += change.applied
        else:
            sums[entry.character_id][change.field] += change.applied
    for character in everyone(campaign):
        sheet = character.sheet
        assert Counter(sheet.values) == sums[character.id]
        assert details[character.id].items() <= vars(character).items()
        assert 0 <= sheet.hp <= sheet.max_hp
        assert min(sheet[Tally.CREDITS], sheet[Tally.XP]) >= 0
    assert {loan.id: loan.owed for loan in loans.all_loans(campaign.db)} == dict(debts)


@settings(max_examples=40)
@given(STEPS, LEDGER_TAGS, D20)
def test_undoing_the_last_command_restores_every_sheet(steps, last, faces):
    campaign = played(steps)

    def state():
        sheets = {c.id: (c.name, c.sheet) for c in everyone(campaign) if not c.archived}
        return sheets, [loan for loan in loans.all_loans(campaign.db) if loan.owed]

    before, command = state(), campaign.last_command()
    campaign.post(last, *faces)
    if campaign.last_command() != command:
        campaign.undo()
    assert state() == before


@settings(max_examples=40)
@given(st.lists(TRANSFER, max_size=5), GROUPS, LARGE)
def test_transfers_and_splits_keep_the_total(transfers, group, amount):
    campaign = with_the_party()
    xp, credits = total(campaign, Tally.XP), total(campaign, Tally.CREDITS)
    for transfer in transfers:
        campaign.post(transfer)
    campaign.play(f"[xp {group} | {amount} | split] [crédits {group} | +{amount} | split]")
    assert total(campaign, Tally.XP) == xp + amount
    assert total(campaign, Tally.CREDITS) == credits + amount


@settings(max_examples=60)
@given(st.lists(TAGS, min_size=1, max_size=5).map("".join))
def test_whether_and_why_a_post_is_refused_never_depends_on_a_die(text):
    campaign = played([])
    opening = "[jet Kaël | Tir | sur Trooper 2 | dégâts 99] [jet Jax | Tir | sur Mira | dégâts 99]"
    verdicts = set()
    for face in (1, 20):
        with dry_run(campaign.db):
            resolution = campaign.post(opening + text, *[face] * 20)
        verdicts.add(resolution.message if resolution.refused else resolution.dice_used)
    assert len(verdicts) == 1


WORDS = [
    *("Kaël", "Mira", "Trooper", "Trooper 1", "Garde", "x2", "x0", "Tir", "Secours", "For", "sur"),
    *("vers", "rang", "mod", "dégâts", "brut", "pv", "ca", "tout", "secret", "jours", "de", "et"),
    *("1", "2", "-3", "+0", "1 000", "1,5", "9" * 30, "²", "٣", "½", "%", "\ud800", "\0", "ß", "ﬁ"),
    *"|||,;:\"'«»[]{}\n\u0301\u200b",
]
KEYWORDS = [
    keyword
    for definition in catalogue_of(DEFAULT_RULEBOOK).definitions
    for keyword in definition.keywords
]
SOUP = st.builds(
    lambda keyword, words, glue: f"[{keyword} {glue.join(words)}]",
    st.sampled_from([*KEYWORDS, "degas", ""]),
    st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=7),
    one_of(" ", " | ", ""),
)


def test_no_text_crashes_the_tag_reader():
    campaign = played([])

    @settings(max_examples=300)
    @given(st.lists(SOUP | st.text(), max_size=3).map(" ".join))
    def answer(text):
        tags = tags_in(text, campaign.db, TOPIC)
        assert all(map(fingerprint, tags))
        assert player_tags(campaign.db, 1, tags) == ()
        with dry_run(campaign.db):
            resolution = campaign.post(text)
            needs_a_fight = all(
                re.match(r"\[ ?(tour|round|état|status|fin|end|next|nouveau)", t) for t in tags
            )
            assert resolution.message.plain().encode() or needs_a_fight
            assert tags or resolution.is_prose

    answer()


CELLS = st.text("nom,;\"\n\r\t xp1=+'é\0", max_size=12)
QUOTED = CELLS.map(lambda cell: '"' + cell.replace('"', '""') + '"')
ROWS = tag("{},{},{}\n", one_of("Ana", "Bo", "Éli") | CELLS, QUOTED, QUOTED | CELLS)


def test_any_file_is_refused_with_a_message_and_no_change_or_exports_back():
    fates = Counter()

    @settings(max_examples=160)
    @given(st.lists(ROWS, max_size=3).map("".join), st.just(b"") | st.binary(max_size=3))
    def load(text, noise):
        campaign = Campaign(new_campaign(b"nom,xp\nTala,5"), party=None)
        before = campaign.export()
        try:
            summary = campaign.load(b"nom,note,faction\n" + text.encode() + noise)
        except GameError as error:
            fates["refused"] += 1
            assert "" != error.text.fr != error.text.en != ""
            assert campaign.export() == before
        else:
            fates["imported"] += 1
            sheets = campaign.export()["characters"]
            assert [sheet["name"] for sheet in sheets] == ["Tala", *summary.created] != ["Tala"]
            copy = Campaign(new_campaign(), sheets_csv(campaign.db))
            assert copy.export()["characters"] == sheets

    load()
    assert min(fates["refused"], fates["imported"]) >= 15, fates
