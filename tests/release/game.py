"""The game that a release plays on the practice forum to make the home that is kept of it.

All that is done on the admin page comes before the backup, so that posts alone lead from the
backup to the end.
"""

import gzip
import json
import shutil
from dataclasses import asdict
from datetime import UTC, datetime

from forumbridge.game.posts.requests import Ruling
from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.worker.jobs.requests import decline_request, play_request
from storage import requests
from tests.support.admin import AdminClient, admin_app
from tests.support.armoury import OWN_GAME
from tests.support.desk import sheet_url
from tests.support.forum import NPC_ID, PLAYER_ID, SUBFORUM_ID, TOPIC_ID, ForumServer
from tests.support.table import GamingTable

SECRET = bytes(range(32))
SETTINGS = {
    "language": "fr",
    "forum.poll_seconds": 20,
    "forum.max_reply_bytes": 1500,
    "house_rules.tie_succeeds": True,
    "admin.public_pages": True,
}
DETAILS = f"""nom;joueur;type;faction;note;ca;Résistance
Kaël Dorn;{PLAYER_ID};;Alliance;"Doit tout à ""Jabba""
=1+1";2;12
Wampa;;PNJ;;;3;
"""
BEFORE_THE_BACKUP = [
    "[pnj Trooper x3 | pv 20 | ca 2 | Tir 10] [jet Kaël | Armes de Tir | difficile | +2]",
    '[jet Mira | Vigilance | secret] [prêt Jax | 5000 | 10% | 30 jours] [xp Mira | 40 | "oups"]',
]
AFTER_THE_BACKUP = [
    "[jet Kaël | Tir | TF | sur Trooper 1 | brut 9] [jet Trooper | Tir | sur Mira | dégâts 6]",
    '[jet Kaël, Mira | Vigilance | mod -1 | "tempête"] [jet T\'Raï | Discrétion | secret]',
    "[jet Kaël | Résistance | TF] [dégâts Kaël, Wampa | brut 12] [dégâts Trooper 2 | 20]",
    "[jet Mira | Premiers secours | TF | +3 | sur Jax] [soins Oro | tout] [soins Kaël | 3]",
    "[jet Miro | Vigilance]",
    '[corriger 1 | très facile | "à bout portant"] [annuler 6 | "doublon"]',
    "[xp Kaël, Mira | 101 | à partager] [xp Jax | -20] [xp Mira | 60] [progression Mira | For]",
    '[crédits Kaël | +1 000 | "prime"] [transfert Kaël | vers Mira | 500] [fiche Mira]',
    "[prêt Oro | 300 | 0% | 5 jours] [remboursement Oro | 300] [remboursement Jax | 2000]",
    "[quote]Il disait : [jet Jax | Tir][/quote] [jet Garde x12 | Tir | rang 10]",
    "[npc Droid | hp 9 | ac 1] [roll Jax | Melee Weapons | on Droid | raw 4] [heal Droid | 1]",
    "[check Kaël, Piloting, hard, 1] [damage Jax | 2] [credits Mira | -5] [sheet Doc]",
    "[transfer Mira | to Jax | 5] [loan Mira | 10 | 50% | 2 days] [repay Mira | 1] [void 2]",
    "[correct 7 | Kaël | Survie] [train Kaël | Survie | +1]",
]
IN_THE_HANGAR = [
    "[objet Kaël | blaster, 2 grenades] [achat Mira | 3 medpacs] [achat Oro | corde | prix 0]",
    "[pnj Sbire x2] [initiative Kaël, Mira, Sbire] [état Mira | sonnée | 2 tours | mod -1]",
    "[jet Kaël | grenade | TF | sur Sbire] [jet Kaël | blaster | contre Vigilance de Mira]",
    "[tour] [renforts Sbire] [utiliser Mira | medpac | sur Kaël] [dé Météo] [dé 4d6kh3]",
    "[ki Mira -2] [ca Jax 3] [grade Jax | Sergent] [dégâts Jax | 1d4] [pv Jax = 9]",
    "[transfert Mira | vers Kaël | medpac] [vente Kaël | blaster | prix 40] [inventaire Kaël]",
]
REQUESTS = "[jet Kaël | Survie] [achat Kaël | medpac] [jet Kaël | Lancer] [jet Kaël | Pilotage]"


def record_home(folder, scratch):
    with ForumServer() as forum:
        table = GamingTable(forum, scratch / "home")
        table.clock.now = datetime(2025, 1, 6, 20, tzinfo=UTC)
        with table.db.conn:
            table.db.execute("UPDATE dice_secret SET secret = ?", [SECRET])
        for key, value in SETTINGS.items():
            table.set(key, value)
        table.import_sheets(DETAILS.encode())
        adopt_rulebook(table.campaign.game(), "MJ", OWN_GAME)
        side_scene, hangar = table.new_topic(SUBFORUM_ID), table.new_topic()
        table.poll()
        _post(table, BEFORE_THE_BACKUP)
        _use_the_admin_page(table)
        assert table.run("backup", scratch / "backup.db").returncode == 0
        _post(table, AFTER_THE_BACKUP)
        _post_as_others_and_edit(table)
        _post(table, IN_THE_HANGAR, hangar)
        _settle_requests(table, hangar)
        table.gm_posts("[jet Jax | Armes de Mêlée | TD]", side_scene)
        table.board.lock_topic(side_scene)
        table.poll(minutes=1)
        table.close()
        _keep(table, scratch / "backup.db", folder)


def _post(table, sources, topic_id=TOPIC_ID):
    for source in sources:
        table.gm_posts(source, topic_id)
        assert table.poll(minutes=1) == []


def _settle_requests(table, topic_id):
    """Two are played, one is declined and one is left open."""
    post = table.player_posts(REQUESTS, topic_id)
    table.poll(minutes=1)
    tags = [request.tag for request in requests.for_post(table.db, post.id)]
    for place, ruling in enumerate([Ruling("hard", 2), Ruling()]):
        assert not play_request(table.campaign, post.id, place, tags[place], ruling).refused
    assert decline_request(table.campaign, post.id, 2, tags[2])
    assert table.poll(minutes=1) == []


def _use_the_admin_page(table):
    admin = AdminClient(admin_app(table.poller))
    admin.log_in()
    admin.get(sheet_url(table, "Mira", "/history")).follow("Undo").submit("Confirm", tell=True)
    new_roll = f"/rolls/new?topic_id={TOPIC_ID}"
    admin.get(new_roll).submit("Roll the die", tags="[jet Jax | Acrobaties]")
    secret = admin.get(new_roll).submit(
        "Roll the die", tags="[jet Espion | Acrobaties | rang 9 | secret]"
    )
    secret.follow("Reveal").submit("Reveal")
    correction = admin.get("/rolls/3/correct")
    correction.submit("See the consequences", difficulty="hard", reason="fumée").submit("Confirm")
    loans = admin.get(sheet_url(table, "Jax", "/loans"))
    loans.follow("Extend the loan").submit("Extend the loan", days=10)
    admin.get("/sheets/new").submit("Create the sheet", name="Tala")
    admin.get(sheet_url(table, "Tala", "/edit")).submit("Archive the sheet")
    assert table.poll(minutes=1) == []


def _post_as_others_and_edit(table):
    table.player_posts("[progression Kaël | Pilotage | +1] [xp Kaël | 9999]")
    table.forum.post("[jet Wampa | Vigilance]", NPC_ID)
    mended = table.gm_posts("[jet Kaël | Pilotge]")
    table.poll(minutes=1)
    for source in ("[jet Kaël | Pilotage]", "[jet Kaël | Pilotage] [jet Mira | Survie]"):
        table.board.edit_post(mended.id, source)
        assert table.poll(reread_recent=True, minutes=1) == []


def _keep(table, backup, folder):
    table.board.expire_logins()
    (folder / "board.json").write_text(_a_record_a_line(asdict(table.board._contents)), "utf-8")
    export = json.loads(table.run("export", "--json").stdout)
    (folder / "export.json").write_text(_a_record_a_line(export), "utf-8")
    (folder / "export.csv").write_text(table.run("export", "--csv").stdout, "utf-8")
    shutil.copyfile(table.home.config_file, folder / "config.toml")
    shutil.copyfile(table.home.secret_file("admin-password"), folder / "admin-password")
    for database in (table.home.database_file, backup):
        assert not database.with_name(f"{database.name}-wal").exists()
        packed = gzip.compress(database.read_bytes(), mtime=0)
        (folder / f"{database.name}.gz").write_bytes(packed)


def _a_record_a_line(document):
    def text(value):
        return json.dumps(value, ensure_ascii=False)

    def section(value):
        if isinstance(value, list):
            return "[\n" + ",\n".join(map(text, value)) + "\n]"
        if isinstance(value, dict):
            rows = (f"{text(str(key))}: {text(row)}" for key, row in value.items())
            return "{\n" + ",\n".join(rows) + "\n}"
        return text(value)

    return "{" + ",\n".join(f"{text(key)}: {section(v)}" for key, v in document.items()) + "}\n"
