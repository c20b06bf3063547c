"""One story whose posts give every kind of result, and the reference of the reply to each.

Boards already show such references. If one changed, its post would wait for the GM after a restore.
"""

from contextlib import closing

from forumbridge.game.posts.resolving import tags_in
from forumbridge.game.results import figures_of
from forumbridge.worker.references import ReplyKind, Subject
from storage.database import memory_database
from tests.game.campaign import TOPIC, Campaign
from tests.support.armoury import OWN_GAME, THE_FORCE

# Each post, with the faces of its d20s.
STORY = [
    ("[jet Kaël | Tir | difficile | sur Mira | brut 2d6]", 3),
    ("[jet Kaël, Mira | Vigilance | secret] [jet Oro | Survie] [dé 4d6kh3] [dé Météo]", 1, 20, 9),
    ("[corriger 1 | très facile | brut 9] [annuler 2]",),
    ("[dégâts Kaël 9] [soins Kaël 4] [pv Jax = 3] [soins Jax | tout] [dégâts Oro | 1d4]",),
    ("[ca Mira 2] [grade Jax | Sergent] [faction Jax | Empire] [ki Mira -3] [ki Mira = 1]",),
    ("[jet Kaël | Drain | sur Mira]",),
    ("[jet Mira | Résistance | TF] [dégâts Mira | brut 7] [jet Oro | Résistance]", 1, 1),
    ("[dégâts T'Raï 99] [jet T'Raï | Survie] [jet Mira | Secours | sur T'Raï]", 5, 2),
    ("[xp Kaël 1500] [xp Jax -950] [progression Kaël | Pilotage | +1] [progression Kaël | For]",),
    ("[progression Kaël | Sag] [fiche Mira]",),
    ("[crédits Kaël +70] [crédits Mira -5] [transfert Kaël vers Jax 5]",),
    ("[prêt Jax 500 10% 3 jours] [rembourser Jax 5] [fiche Jax]",),
    ("[objet Kaël | gilet] [achat Kaël | 3 grenades | prix 5] [vente Kaël | grenade | prix 2]",),
    ("[transfert Kaël | vers Oro | gilet] [inventaire Oro]",),
    ("[objet Oro | bandage, medpac] [utiliser Oro | bandage] [utiliser Oro | medpac]",),
    (
        "[pnj Sbire x2] [initiative Kaël, Mira, Sbire] [état Kaël | sonné | 1 tour | mod -2]",
        4,
        8,
        6,
    ),
    ("[jet Kaël | grenade | TF | sur Sbire] [état Mira | à couvert] [tour]", 1),
    ("[jet Kaël | Tir | contre Vigilance de Mira | sur Mira | dégâts 3]", 2, 19),
    ("[jet Kaël | Tir | contre Vigilance de Mira | sur Mira | dégâts 3]", 9, 1),
    ("[corriger 16 | difficile] [corriger 17 | +3] [annuler 16]",),
    ("[renforts Sbire] [pnj Sbire 1 | pv 5] [état Mira | à couvert | fin]",),
    ("[dégâts Sbire | 99] [jet Sbire | Tir] [initiative Mira | fin]",),
    ("[état]",),
    ("[état Oro | caché] [fin du combat]",),
    ("[valider Tyra Voss]",),
    ("[récap] [boutique] [pf Mira = 6] [récompense Kaël, Mira | 30 xp | 5 crédits | corde]",),
    ("[sujet à part] [annuler récompense] [prime sur Jax | 90] [capture Jax | par Mira]",),
    ("[accepter Kaël | facile] [refuser Mira] [fin du sujet]", 4),
]


def told():
    """Each post with its results and its reference."""
    with closing(memory_database()) as db:
        db.execute("UPDATE dice_secret SET secret = ?", [bytes(32)])
        campaign = Campaign(db)
        campaign.adopt(OWN_GAME.replace("always_counts = true", "") + THE_FORCE)
        campaign.present()
        campaign.asks("Kaël", "[jet Kaël | Survie]")
        campaign.asks("Mira", "[achat Mira | medpac]")
        for text, *faces in STORY:
            tags = tags_in(text, db, TOPIC)
            resolution = campaign.post(text, *faces)
            assert not resolution.refused, resolution.message.plain()
            subject = Subject(ReplyKind.RESULT, 7, tags, figures=figures_of(resolution.results))
            yield text, resolution.results, subject.reference(bytes(32))


def listing():
    return "".join(f"{reference} {text}\n" for text, _, reference in told())
