"""The words that tags know. Each has one or more senses, such as "skill" or "against"."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from forumbridge.folding import ATOM, fold
from rules.rulebook import HP, Rulebook, Thing

Senses = dict[str, Any]

# Words that are the same in every game, by their sense. A "little" word may say nothing.
_EVERYDAY = {
    "little": "de, du, d', le, la, l', un, une, son, sa, ses, leur, à, au, aux, pour, par, en, "
    "avec, et, &, fait, font, tente, réalise, effectue, difficulté, the, an, his, her, their, of, "
    "doit, doivent, faire, faces, sides, must, "
    "opposé, +, ->, →, est, sont, entre, voir, afficher, is, are, between, show, "
    "for, by, from, with, and, makes, difficulty, @, (, ), ., !, ?, -, /, 's",
    "and": "et, and, &, +",
    "article": "le, la, l', un, une, son, sa, ses, the, his, her, their, @",
    "of": "de, du, d', of",
    "by": "par, by",
    "for": "pour, for, afin de, afin d'",
    "to": "vers, à, a, au, aux, to, ->, =>, >, →",
    "at": "à, a, at",
    "on": "sur, on, cible, target, ->, =>, >, →, attaque, attaquent, frappe, attacks, vise",
    "against": "contre, against, versus, vs, vs., opposé à",
    "equals": "=",
    "(": "(",
    ")": ")",
    "percent": "%",
    "mod": "mod, modif, modificateur, modifier",
    "malus": "malus, pénalité, penalty",
    "bonus": "bonus",
    "rank": "rang, rank",
    "threshold": "seuil, threshold",
    "difficulty_word": "difficulté, difficulty, diff, dd, dc",
    "under": "sous, under, below",
    "compare": ">=, <=, >, <, ≥, ≤",
    "secret": "secret, secrète, caché, cachée, hidden, en secret",
    "damage": "dégâts, dommages, dgt, dmg, damage, points de dégâts",
    "raw": "brut, raw",
    "net": "net",
    "points": "points, pts",
    "xp": "xp, px, exp, expérience, points d'expérience, experience",
    "split": "à partager, partager, partagé, à se partager, à répartir, split, shared",
    "each": "chacun, chacune, each, pièce, l'unité, par personne",
    "all": "tout, tous, toute, all, complet, complète, complètement, total, full, everything, max",
    "gains": "gagne, gagnent, reçoit, reçoivent, obtient, trouve, ramasse, regagne, récupère, "
    "récupèrent, ajouter, ajoute, ajout, gain, gains, gets, receives, finds, regains, add",
    "loses": "perd, perdent, perte, paie, paye, paient, payent, dépense, retirer, retire, retrait, "
    "enlever, loses, pays, spends, remove",
    "suffers": "subit, subissent, prend, prennent, encaisse, encaissent, takes, suffers",
    "price": "prix, price, coût, cost",
    "end": "fin, fini, finie, terminé, end, ends",
    "during": "pendant, pour, sur, durée, for, over",
    "rounds": "tour, round, turn",
    "a_roll": "jet, roll, dé, lancer, test",
    "last": "dernier, dernière, précédent, last, latest",
    "number_sign": "n°, no, no., n, #, numéro",
    # So that "fin de vie" is a state's name, and does not end one.
    "nothing": "fin de",
}
_DAYS = {"jour, j, day": 1, "semaine, sem, week": 7, "mois, month": 30, "an, année, year": 365}
# Other ways to say a rulebook's words, for any game that has them.
_SYNONYMS = {
    "facile": ("simple", "aisé"),
    "difficile": ("dur", "dure", "ardu"),
    "tres difficile": ("très dur", "très dure"),
    "tres facile": ("très simple",),
    "premiers secours": ("premiers soins",),
    "credits": ("cr", "argent"),
}


def stem(atom: str) -> str:
    return atom.removesuffix("s") if len(atom) > 2 else atom


@lru_cache(maxsize=2048)
def key_in_lexicon(spelling: str) -> str:
    """Tags ignore case, accents, plurals, and the spaces and hyphens between words."""
    atoms = ATOM.findall(fold(spelling))
    is_a_sign = not any(atom.isalnum() for atom in atoms)
    return "".join(stem(atom) for atom in atoms if atom != "-" or is_a_sign)


@dataclass(eq=False)
class Lexicon:
    senses: dict[str, Senses] = field(default_factory=dict)
    # The starts of the keys, so that a search for a longer one can stop.
    openings: set[str] = field(default_factory=set)
    # As a suggestion would write them, by sense.
    spellings: dict[str, list[str]] = field(default_factory=dict)
    # By a keyword's key, the English keywords of the tags that it opens.
    tags: dict[str, list[str]] = field(default_factory=dict)

    def add(self, spellings: Iterable[str], sense: str, value: object = True) -> None:
        for spelling in spellings:
            key = key_in_lexicon(spelling)
            self.senses.setdefault(key, {}).setdefault(sense, value)
            self.openings.update(key[:end] for end in range(len(key)))
            self.spellings.setdefault(sense, []).append(spelling)


def lexicon_of(rulebook: Rulebook, keywords: Iterable[tuple[str, str]]) -> Lexicon:
    """``keywords`` pairs each with the English keyword of its tag."""
    lexicon = Lexicon()
    for sense, words in _EVERYDAY.items():
        lexicon.add(words.split(", "), sense)
    for words, days in _DAYS.items():
        lexicon.add(words.split(", "), "days", days)
    for keyword, tag in keywords:
        lexicon.tags.setdefault(key_in_lexicon(keyword), []).append(tag)
        lexicon.add([keyword], "keyword", key_in_lexicon(keyword))
    things = list(_things(rulebook))
    for sense, thing in things:
        lexicon.add(thing.spellings, sense, thing.key)
    # These come last, so that they take no word from the rulebook.
    for sense, thing in things:
        lexicon.add(_SYNONYMS.get(fold(thing.name.fr), ()), sense, thing.key)
        if sense == "skill":
            infinitives = [word[:-1] for word in thing.spellings if word.endswith("er")]
            verbs = [*infinitives, *(f"{verb}nt" for verb in infinitives)]
            lexicon.add(verbs, sense, thing.key)
            lexicon.add([*verbs, *filter(str.islower, thing.words)], "verb")
    return lexicon


def _things(rulebook: Rulebook) -> Iterator[tuple[str, Thing]]:
    for sense, things in (
        ("skill", rulebook.skills.values()),
        ("attribute", rulebook.attributes.values()),
        ("check", rulebook.checks.values()),
        ("difficulty", rulebook.difficulties.values()),
        ("item", rulebook.items.values()),
        ("npc", rulebook.npcs.values()),
        ("gauge", rulebook.gauges.values()),
        ("hp", [rulebook.gauges.get(HP)]),
        ("armour", [rulebook.armour]),
        ("money", [rulebook.money]),
        ("bonus", [rulebook.bonus]),
    ):
        yield from ((sense, thing) for thing in things if thing)
