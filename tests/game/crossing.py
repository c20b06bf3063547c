"""Seeded posts that cross the features of a game."""

from tests.support.armoury import OWN_GAME, THE_FORCE

RULES = OWN_GAME + THE_FORCE
OTHER_RULES = [
    RULES.replace("30 + 5 * for", "20 + 3 * for"),
    RULES.replace("armour = 2\n", "armour = 4\n").replace("value = -2", "value = -4"),
    RULES,
]
HEROES = ["Kaël", "Mira", "Oro"]
# Malgus never appears. His figures, and the Rôdeurs', are found nowhere else.
CAST = """nom,type,crédits,for,Vigilance,PF,Télékinésie,objets
Kaël Dorn,,9000,1,6,4,9,"blaster, grenade x50, medpac x50"
Mira,,9000,2,10,10,11,"blaster, grenade x50, medpac x50"
Oro,,9000,0,8,4,5,"blaster, grenade x50, medpac x50"
Malgus,pnj,7654321,,,,,
Vizago,pnj,7654321,,,,,
"""
OPENING = "[pnj Rôdeur x2 | pv 8765 | Tir 10] [initiative Kaël, Mira, Oro, Rôdeur]"


def any_tag(chance):
    one, other = chance.sample(HEROES, 2)
    n, foe = chance.randint(1, 9), chance.choice(["Rôdeur 1", "Rôdeur 2", other])
    return chance.choice(
        [
            f"[jet {one} | blaster | sur {foe}]",
            f"[jet {one} | grenade | sur Rôdeur, {other}]",
            f"[jet Rôdeur 1 | Tir | sur {one} | contre Vigilance | dégâts {n}]",
            f"[jet {one} | Résistance | TF] [dégâts {one} | {n}]",
            f"[jet {one} | Télékinésie]",
            f"[jet {one} | Intimidation | mod +{700 + n} | secret]",
            f"[dégâts {one}, {foe} | {n}]",
            f"[soins {foe} | {n}]",
            f"[utiliser {one} | medpac | sur {foe}]",
            f"[pf {one} +{n}]",
            f"[ca {one} {n % 4}]",
            f"[objet {one} | gilet]",
            f"[achat {one} | medpac]",
            f"[état {one} | étourdi | 2 tours | mod -2]",
            "[tour]",
            f"[récompense {one}, {other} | {n * 40} xp | {n} crédits]",
            f"[transfert {one} | vers Vizago | {n}]",
            f"[crédits Vizago | -{n * 2_000_000}]",
            f"[prime sur {one} | {n}00] [capture {one} | par {other}]",
            f"[corriger {n} | facile]",
            f"[annuler {n}]",
            f"[annuler récompense {one}]",
            "[fiche Kaël, Malgis]",
        ]
    )
