"""``python -m tests.storage.keep_format``: keep a database of today's format, with its export."""

import json
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database

from storage.database import memory_database
from storage.formats.migrations import MIGRATIONS
from tests.game.campaign import CASES, Campaign

FORMATS = Path(__file__).parent / "formats"


def play(campaign):
    """Under two rulebooks, with each kind of roll."""
    campaign.play("[jet Kaël | Tir | difficile | sur Mira | brut 2d6+For] [dé 4d6kh3 | secret]", 4)
    campaign.play("[prêt Jax 500 10% 30 jours] [xp Mira 150] [dégâts Kaël, Jax | 1d4]")
    campaign.adopt((CASES / "marches.toml").read_text("utf-8"))
    campaign.load("nom,vigueur,Épée,mana\nAna,2,3,1")
    campaign.other_faces = [6, 6, 5, 6, 10, 2]
    campaign.play("[pnj Loup x2 | souffle 9] [jet Ana | Épée | sur Loup 1 | dégâts 1d8]")
    campaign.play("[jet Ana | Duel | sur Loup 2] [dé 1d10!] [dé Météo] [soins Jax 1d4]")
    campaign.play("[corriger 1 | facile | brut 3d6] [annuler 3]")


def main():
    number = len(MIGRATIONS.pending(Database(memory=True)))
    file = FORMATS / f"{number}.db"
    with closing(memory_database()) as db:
        play(campaign := Campaign(db))
        export = json.dumps(campaign.export(), ensure_ascii=False, indent=1)
        file.with_suffix(".json").write_text(export + "\n", "utf-8")
        file.unlink(missing_ok=True)
        db.execute("PRAGMA page_size = 512")
        db.execute("VACUUM INTO ?", [str(file)])


if __name__ == "__main__":
    main()
