"""Comparing the board and the campaign with an offline replay of the same posts."""

import html
import re
import zlib
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass

from forumbridge.game.files.campaign_export import campaign_json
from forumbridge.game.posts.resolving import PostRequest, resolve_post, tags_in
from forumbridge.game.tags.authors import Author, Role
from forumbridge.worker.campaign import offline_game
from forumbridge.worker.references import roll_numbers_in
from storage import outbox
from storage.database import open_database
from tests.support.forum import BOT_ID, GM_ID

_ANSWER = re.compile(r"réf\. (\d+)-([ren])\w+(?:-\d+)?(?: \((\d+)/(\d+)\))?")
_DIE = re.compile(r"Dé (\d+)")


@dataclass(frozen=True)
class Audit:
    dice: int
    # Of every stored die, by post. It is the same for each run of a seed.
    dice_checksum: str
    lost: int
    doubled: int
    changed_dice: int
    renumbered: int
    same_sheets: bool

    @property
    def passed(self):
        return self.same_sheets and not (
            self.lost or self.doubled or self.changed_dice or self.renumbered
        )


def audit(table, topics, posts, first_backup):
    """``posts`` are as first written. ``first_backup`` holds the secret and the first sheets."""
    expected = _replay(posts, first_backup)
    true_dice, stored_dice = _dice_by_post(expected), _dice_by_post(table.export())
    answers, notices, renumbered = defaultdict(list), [], 0
    post_of = {roll["number"]: roll["post_id"] for roll in table.rolls()}
    for reply, answer in _replies(table, topics):
        post_id, kind, part, parts = answer.groups("1")
        if kind == "n":
            notices.append(answer[0].split()[1])
        else:
            numbers = roll_numbers_in(reply)
            renumbered += sum(post_of.get(number) != int(post_id) for number in numbers)
            dice = [int(die) for die in _DIE.findall(reply)]
            answers[int(post_id)].append((int(part), int(parts), dice))
    owed = (reply for post in posts for reply in outbox.for_post(table.db, post.id))
    lost = sum("-n" in each.reference and each.reference not in notices for each in owed)
    doubled = changed = 0
    for post in posts:
        found = answers.pop(post.id, [])
        parts = {part: dice for part, _, dice in sorted(found)}
        doubled += len(found) - len(parts)
        if not found or len(parts) < found[0][1]:
            lost += 1
            continue
        shown = [die for dice in parts.values() for die in dice]
        changed += not (shown == stored_dice[post.id] == true_dice[post.id])
    doubled += len(answers) + len(notices) - len(set(notices))
    same_sheets = table.export()["characters"] == expected["characters"]
    checksum = zlib.crc32(str([(post.id, stored_dice[post.id]) for post in posts]).encode())
    return Audit(
        len(expected["rolls"]), f"{checksum:08x}", lost, doubled, changed, renumbered, same_sheets
    )


def _replies(table, topics):
    """The bot's, and those that the GM has posted for it."""
    for post in (post for topic in topics for post in table.board.posts_in(topic)):
        text = html.unescape(post.source)
        if post.author_id in (BOT_ID, GM_ID) and (answer := _ANSWER.search(text)):
            yield text, answer


def _replay(posts, first_backup):
    with closing(open_database(first_backup)) as db:
        gm = Author(GM_ID, "MJ", Role.GM)
        for post in posts:
            tags = tags_in(post.source, db, post.topic_id)
            resolve_post(offline_game(db), PostRequest(post.id, post.topic_id, gm, tags))
        return campaign_json(db)


def _dice_by_post(campaign):
    dice = defaultdict(list)
    for roll in campaign["rolls"]:
        dice[roll["post_id"]].append(roll["die"])
    return dice
