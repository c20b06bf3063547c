"""A topic as the GM follows it: who is in it, and who has posted since the narrator did."""

from dataclasses import dataclass
from itertools import takewhile

from forumbridge.game.features.fight_state import Fight, Fighter, fight_in
from forumbridge.worker.campaign import Campaign
from storage import characters, fight_steps, inbox, scenes
from storage.database import Database
from storage.scenes import SeenPost

# A player with no sheet in the scene is no longer awaited after this many posts by others.
POSTS_REMEMBERED = 50
SHORT_POST_WORDS = 100


@dataclass(frozen=True)
class Scene:
    fight: Fight
    # Those who have no place in the fight's order: the sheets, then the topic's NPCs.
    others: tuple[Fighter, ...]
    # Since the last post of a GM or an NPC account, oldest first, each with its author's names.
    answers: tuple[tuple[SeenPost, str], ...]
    awaited: tuple[str, ...]
    # Each player's last post, if it is short and is no mere order.
    short_posts: tuple[tuple[SeenPost, str], ...]


def scene_of(campaign: Campaign, topic_id: int) -> Scene:
    db, fight = campaign.db, fight_in(campaign.db, topic_id)
    posts = scenes.latest_posts(db, topic_id, POSTS_REMEMBERED)
    players = {x.author_id: x.author for x in reversed(posts) if not campaign.trusts(x.author_id)}
    named = characters.several(db, scenes.mentioned_in(db, topic_id))
    cast = {c.id: c for c in named if not c.archived and c.topic_id is None}
    cast |= {f.character.id: f.character for f in fight.everyone}
    # Of a player's several characters, only those that the topic has named are in it.
    for account_id in players.keys() - {c.owner_id for c in cast.values()}:
        cast |= {c.id: c for c in characters.owned_by(db, account_id)}
    cast |= {c.id: c for c in characters.npcs_in(db, [topic_id])}

    def names_of(account_id: int | None) -> str:
        return ", ".join(c.name for c in cast.values() if account_id and c.owner_id == account_id)

    answers = list(takewhile(lambda post: not campaign.trusts(post.author_id), posts))[::-1]
    expected = dict.fromkeys([*(c.owner_id for c in cast.values()), *players])
    answered = {post.author_id for post in answers}
    awaited = [x for x in expected if x and x not in answered and not campaign.trusts(x)]
    by_author = {x.author_id: x for x in reversed(posts) if not campaign.trusts(x.author_id)}
    last_posts = by_author.values()
    in_order = {f.character.id for f in fight.order}
    with_states = {f.character.id: f for f in fight.others}
    apart = fight_steps.apart(db, topic_id)
    others = sorted(
        (c.seen_from(apart) for c in cast.values()), key=lambda c: (c.topic_id is not None, c.id)
    )
    return Scene(
        fight,
        tuple(with_states.get(c.id, Fighter(c)) for c in others if c.id not in in_order),
        tuple((post, names_of(post.author_id)) for post in answers),
        tuple(names_of(each) or players[each] for each in awaited),
        tuple((post, names_of(post.author_id)) for post in last_posts if _is_short(db, post)),
    )


def _is_short(db: Database, post: SeenPost) -> bool:
    known = inbox.get(db, post.id)
    has_only_asked = known and "[" in known.text and post.words < SHORT_POST_WORDS // 5
    return post.words < SHORT_POST_WORDS and not has_only_asked
