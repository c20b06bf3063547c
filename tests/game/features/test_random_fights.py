"""Random fights, amended at random, against a model that plays the whole story again each time."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace

from forumbridge.game.errors import GameError
from forumbridge.game.features import sheets
from forumbridge.game.features.sheets import SheetEdit
from rules.sheet import Tally
from storage import ledger, rolls
from tests.game.campaign import Campaign
from tests.support.speed import new_campaign

PARTY = "nom,for,ca,pv,points d'attribut,Premiers secours\nAna,1,3,35,99,6\nBo,2,1,9,99,4"
SHEETS, WOLVES = ["Ana", "Bo"], ["Loup 1", "Loup 2"]
START = {"Ana": (35, 35), "Bo": (9, 40), "Loup 1": (20, 20), "Loup 2": (20, 20)}
ARMOUR = {"Ana": 3, "Bo": 1, "Loup 1": 2, "Loup 2": 2}
# With a die of 10, these decide the outcome whatever the rank and the wounds.
MODIFIERS = {True: "mod +50", False: "mod -50"}


@dataclass(frozen=True)
class Deed:
    kind: str
    who: str
    amount: int = 0
    succeeds: bool = True
    void: bool = False


@dataclass
class Told:
    """A tag or a form, as the GM now wants it to have been."""

    post: int
    deed: Deed
    line: int | None
    undone: bool = False


def fresh_replay(story):
    hp, most = ({name: start[n] for name, start in START.items()} for n in (0, 1))
    resisting, settled = set(), dict(START)
    for told in story:
        kind, amount = told.deed.kind, told.deed.amount
        if told.deed.void or not told.deed.succeeds:
            continue
        for who in WOLVES if told.deed.who == "Loup" else [told.deed.who]:
            armour = ARMOUR[who] * (2 if (told.post, who) in resisting else 1)
            if kind == "resist":
                resisting.add((told.post, who))
            elif kind == "brut":
                resisting.discard((told.post, who))
            if told.undone or (told.deed.who == "Loup" and not hp[who]):
                continue
            if kind == "force":
                most[who] += 5 * amount
            wanted = {
                "net": hp[who] - amount,
                "brut": hp[who] - max(0, amount - armour),
                "soins": hp[who] + amount,
                "aid": hp[who] and hp[who] + amount,
                "tout": most[who],
                "set": amount,
                "force": settled[who][0] and settled[who][0] + max(0, most[who] - settled[who][1]),
                "resist": hp[who],
            }[kind]
            hp[who] = max(0, min(wanted, most[who]))
            if kind not in ("force", "resist"):
                settled[who] = hp[who], most[who]
    return {name: (hp[name], most[name]) for name in START}


@dataclass
class Fight:
    chance: random.Random
    campaign: Campaign
    story: list = field(default_factory=list)
    rolled: dict = field(default_factory=dict)
    # For each line of history, what to call when it is undone or stands again.
    lines: dict = field(default_factory=dict)
    done: Counter = field(default_factory=Counter)
    posts: int = 0

    def gauges(self):
        found = {name: self.campaign.sheet(name) for name in START}
        return {name: (sheet.hp, sheet.max_hp) for name, sheet in found.items()}

    def new_line(self, action):
        before = self.campaign.last_command()
        action()
        return after if (after := self.campaign.last_command()) > before else None

    def tell(self, deed, line):
        told = Told(self.posts, deed, line)
        self.story.append(told)
        if line:
            self.lines[line] = lambda stands: setattr(told, "undone", not stands)
        return told

    def post(self):
        """Tag by tag, as if added to one post, to learn each one's line and roll."""
        self.posts += 1
        who = self.chance.choice(list(START))
        for place in range(self.chance.randint(1, 4)):
            deed, tag = self.tag(who if self.chance.random() < 0.7 else self.chance.choice(SHEETS))
            last_roll = rolls.last_number(self.campaign.db)
            options = {"post_id": self.posts, "first_die": place}
            line = self.new_line(lambda t=tag, o=options: self.campaign.play(t, **o))
            if not tag.startswith("[jet"):
                self.tell(deed, line)
            elif rolls.last_number(self.campaign.db) > last_roll:
                self.rolled[last_roll + 1] = self.tell(deed, line)

    def tag(self, who):
        n, hits = self.chance.randint(1, 25), self.chance.random() < 0.7
        harm, mod = self.chance.choice(["net", "brut"]), MODIFIERS[hits]
        group = "Loup" if who in WOLVES and self.chance.random() < 0.5 else who
        attack = (
            Deed(harm, who, n, hits),
            f"[jet Zed | Tir | rang 5 | {mod} | sur {who} {harm} {n}]",
        )
        return self.chance.choice(
            [
                attack,
                attack,
                (Deed("aid", who, 12, hits), f"[jet Zed | Secours | rang 6 | {mod} | sur {who}]"),
                (Deed("resist", who, 0, hits), f"[jet {who} | Résistance | {mod}]"),
                (Deed("net", group, n), f"[dégâts {group} | net {n}]"),
                (Deed("brut", group, n), f"[dégâts {group} | {n}]"),
                (Deed("soins", group, n), f"[soins {group} | {n}]"),
                (Deed("tout", group), f"[soins {group} | tout]"),
                (Deed("force", "Ana", 1), "[progression Ana | For]"),
            ]
        )

    def edit(self):
        character = self.campaign.character(self.chance.choice(SHEETS))
        sheet = character.sheet
        if self.chance.random() < 0.5:
            stat, value = Tally.HP, self.chance.randint(0, sheet.max_hp)
            deed = Deed("set", character.name, value)
        else:
            stat, value = "for", self.chance.randint(0, 4)
            deed = Deed("force", character.name, value - sheet[stat])
        form = sheets.edit_sheet, character.id, character.version
        if line := self.new_line(
            lambda: self.campaign.on_page(*form, SheetEdit(stats={stat: value}))
        ):
            self.tell(deed, line)

    def amend(self):
        # What a correction does to an effect undone by hand has a test of its own.
        open_rolls = [n for n, told in self.rolled.items() if not (told.deed.void or told.undone)]
        if not open_rolls:
            return
        number = self.chance.choice(open_rolls)
        told = self.rolled[number]
        old, n, who = told.deed, self.chance.randint(26, 30), self.chance.choice(list(START))
        options = [
            (replace(old, void=True), f"[annuler {number}]"),
            (
                replace(old, succeeds=not old.succeeds),
                f"[corriger {number} | {MODIFIERS[not old.succeeds]}]",
            ),
        ]
        if old.kind != "resist":
            options.append((replace(old, who=who), f"[corriger {number} | sur {who}]"))
        if old.kind in ("net", "brut"):
            options.append((replace(old, amount=n), f"[corriger {number} | {old.kind} {n}]"))
        new, tag = self.chance.choice(options)
        if new != old:
            told.deed = new
            self.done[tag.split()[0]] += 1
            if line := self.new_line(lambda: self.campaign.play(tag)):
                self.lines[line] = lambda stands: setattr(told, "deed", new if stands else old)

    def undo(self):
        if not self.lines:
            return
        line = self.chance.choice([max(self.lines), self.chance.choice(list(self.lines))])
        try:
            self.campaign.undo(line)
        except GameError:
            return
        follow = self.lines[line]
        follow(False)
        self.lines[self.campaign.last_command()] = lambda stands: follow(not stands)
        undone = ledger.get_command(self.campaign.db, line)
        self.done[f"undo of {undone.kind}"] += 1


def start(seed):
    campaign = Campaign(new_campaign(), PARTY)
    campaign.play("[pnj Loup x2 | pv 20 | ca 2]")
    return Fight(random.Random(seed), campaign)


def test_after_any_amendment_each_gauge_is_that_of_a_fresh_replay():
    done = Counter()
    for seed in range(16):
        fight = start(seed)
        for turn in range(50):
            fight.chance.choice([*[fight.post, fight.undo] * 2, fight.edit, fight.amend])()
            assert fight.gauges() == fresh_replay(fight.story), (seed, turn)
        done += fight.done
    kinds = ("undo", "correct", "void", "damage", "heal", "edit", "roll")
    assert {"[annuler", "[corriger", *(f"undo of {kind}" for kind in kinds)} <= set(done)
