"""The sheets topic and the profiles during the soak, and whether they end equal to the books."""

import re

from storage import sync
from storage.database import transaction
from tests.support import in_step
from tests.support.forum import BOT_ID

MOTTO = "Toujours plus loin"


def turn_on(table):
    """Each character gets a player. The bot stays a member, so locks and flood control bite."""
    board = table.board
    in_step.add_fields(board)
    board.accounts[BOT_ID].moderator = False
    board.settings.field_editor_ids = [BOT_ID]
    names = [sheet["name"] for sheet in table.export()["characters"] if sheet["kind"] == "pc"]
    owners = {name: board.add_account(f"Joueur de {name}").id for name in names[:10:3]}
    for owner in owners.values():
        board.set_field(owner, in_step.MOTTO, MOTTO)
    rows = (f"{name},{owner}" for name, owner in owners.items())
    table.import_sheets("\n".join(["nom,joueur", *rows]).encode())
    topic = in_step.open_sheets_topic(board)
    table.set("sync.sheets_topic", topic)
    table.set("sync.profile", in_step.PROFILE)
    return topic, owners


def skip_the_waits(table):
    """Of failures and flood control. What the bot believes to be in step is left to the audit."""
    with transaction(table.db):
        table.db.execute("UPDATE sync_parts SET due_at = 0 WHERE in_step_at IS NULL")
        table.db.execute("UPDATE written_members SET at = 0")
        table.db.execute("UPDATE progress SET flood_seconds = 0")
        sync.allow_sending(table.db)


def delete_a_sheets_post(table, random):
    """And bring on the hourly check, by which the bot notices."""
    if posts := table.forum.bot_posts(table.campaign.config.sync.sheets_topic):
        table.board.delete_post(random.choice(posts).id)
    with transaction(table.db):
        table.db.execute("UPDATE sheet_posts SET at = 0 WHERE post_id")
        table.db.execute("UPDATE sync_parts SET due_at = 0")


def is_writing(table):
    return any(state.in_step_at is None for state in sync.part_states(table.db).values())


def differences(table, topic, owners):
    """What the board shows and the books do not."""
    shown, found = re.sub(r"\[.*?\]", "", "\n".join(table.bot_replies(topic))), []
    pages = re.findall(r"Tenu à jour par le bot, page (\d+)", shown)
    if len(pages) != len(set(pages)):
        found.append(f"doubled pages: {pages}")
    for sheet in (each for each in table.export()["characters"] if each["kind"] == "pc"):
        name, gauge = sheet["name"], f"{sheet['hp']}/{sheet['max_hp']}"
        own = shown.partition(f"◆ {name} · ")[2].partition("\n\n")[0]
        own = re.sub(r"(?<=\d) (?=\d)", "", own)
        figures = (f" {gauge} PV", f" {sheet['xp']} XP", f"{abs(sheet['credits'])} crédit")
        if f"{name} : {gauge}" not in shown or not all(each in own for each in figures):
            found.append(f"{name} in the topic")
        if name in owners:
            fields = (in_step.HP, in_step.XP, in_step.MOTTO)
            values = [table.board.field_value(owners[name], each) for each in fields]
            if values != [gauge, str(sheet["xp"]), MOTTO]:
                found.append(f"{name}'s profile: {values}")
    return found
