"""A seeded campaign: what the GM writes in each topic."""

TOPICS = 5
# Each scene has a party of its own, as on a real board. Only the guild is shared, and it only
# gains: when a topic cannot be read the others go on, so order across topics is not promised.
GUILD = "Guilde"
_NAMES = ["Ash", "Brin", "Cael", "Dune", "Eko", "Fenn", "Gale", "Hux", "Ivo", "Jora"]
_SKILLS = ["Tir", "Pilotage", "Vigilance", "Survie"]
_DIFFICULTIES = ["TF", "facile", "moyenne", "difficile", "TD"]


def party_csv():
    rows = [f"{name},500,2,2,12,9,7,5,8,10,4,9" for name in (*_NAMES, GUILD)]
    heading = "nom,crédits,for,ca,Tir,Pilotage,Vigilance,Survie,Secours,Résistance,PF,Télékinésie"
    return "\n".join([heading, *rows]).encode()


def gm_post(random, scene, number):
    """Its first roll has a note of its own, so that no post is taken for an impatient repost."""
    tags = [_tag(random, scene) for _ in range(random.choice([0, 1, 1, 2, 5]))]
    return "\n".join(["La scène continue… 🎲", f'[dé 1d20 | "message {number}"]', *tags])


def _tag(random, scene):
    one, other = random.sample(_NAMES[2 * scene : 2 * scene + 2], 2)
    skill, difficulty = random.choice(_SKILLS), random.choice(_DIFFICULTIES)
    amount = random.randint(1, 15)
    weighted = {
        f"[jet {one} | {skill} | {difficulty} | +{amount % 4}]": 12,
        f"[jet {one}, {other} | {skill}]": 4,
        f"[jet Garde x{amount + 1} | {skill} | rang 9]": 2,
        f"[jet {one} | Tir | sur {other} | dégâts {amount}]": 5,
        f"[jet {one} | Secours | sur {other}]": 3,
        f"[jet {one} | Résistance] [dégâts {one} | brut {amount}]": 2,
        f"[soins {one}, {other} | {amount}]": 3,
        f"[xp {one}, {other} | {amount * 7} | à partager]": 3,
        f"[crédits {GUILD} | +{amount}]": 2,
        f"[transfert {one} | vers {other} | {amount * 30}]": 2,
        f"[jet {one} | Cuisine]": 1,
        f"[initiative {one}, {other}]": 2,
        f"[état {one} | étourdi | 2 tours | mod -2] [tour]": 2,
        f"[état {one} | à terre] [fin du combat]": 1,
        f"[jet {one} | Tir | contre Vigilance de {other}]": 2,
        f"[jet Garde | Tir | rang 9 | sur {one}, {other} | brut {amount}]": 1,
        f"[achat {one} | 2 cordes | prix {amount}] [vente {one} | corde | prix 1]": 2,
        f"[objet {one} | carte] [transfert {one} | vers {other} | carte]": 1,
        f"[utiliser {one} | corde] [inventaire {one}]": 1,
        f"[pv {one} = {amount}] [ca {other} {amount % 4}] [grade {one} | Sergent]": 1,
        "[sujet à part]": 1,
        "[fin du combat] [sujet présent]": 1,
        f"[pf {one} +{amount % 4}] [jet {one} | Télékinésie]": 2,
        f"[récompense {one}, {other} | {amount} xp | {amount} crédits | corde]": 1,
        f"[prime sur {one} | {amount * 10}] [capture {one} | par {other}]": 1,
        f"[fin du sujet | {amount} xp]": 1,
        f"[annuler xp {one}]": 1,
    }
    return random.choices(list(weighted), list(weighted.values()))[0]
