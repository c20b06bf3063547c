"""How soon the dice button opens, in Chromium slowed four times."""

from statistics import median

from forumbridge.button.script import board_script
from forumbridge.game.rulebook_changes import adopt_rulebook
from forumbridge.rulebook.loading import DEFAULT_RULEBOOK
from tests.bench.setting import Figure, fresh_table
from tests.support.browser import launched, watched_page
from tests.support.dice_button import visit
from tests.support.in_step import open_sheets_topic

KINDS_ASKED = "performance.getEntriesByType('resource').map((each) => each.initiatorType)"
# From the end of its last request to the frame that shows the composer.
OPEN = """async () => {
  const root = document.getElementById("forumbridge-dice").shadowRoot;
  root.querySelector("button.open").click();
  do await new Promise(requestAnimationFrame); while (!root.querySelector(".composer"));
  await new Promise(requestAnimationFrame);
  const asked = performance.getEntriesByType("resource");
  const ends = asked.filter((x) => x.initiatorType !== "fetch").map((x) => x.responseEnd);
  return (performance.now() - Math.max(...ends)) / 1000;
}"""


def dice_button():
    item = '[items.i{0}]\nname = "arme n{0}"\nprice = 5\nskill = "throwing"\ndamage = "2"\n'
    heroes = (f'Héros {n},"arme n{n}, arme n{n + 100}"' for n in range(95))
    with fresh_table() as table, launched() as browser, watched_page(browser) as page:
        rules = DEFAULT_RULEBOOK.text + "".join(map(item.format, range(500)))
        adopt_rulebook(table.campaign.game(), "MJ", rules)
        table.import_sheets("\n".join(["nom,objets", *heroes]).encode())
        table.set("sync.sheets_topic", open_sheets_topic(table.board))
        table.board.settings.script = board_script(table.campaign.config, table.campaign.board)
        table.poll()
        table.gm_rolls()
        for _ in range(5):
            table.poll(minutes=1)
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        waits, early = [], 0
        for _ in range(5):
            composer = visit(page, table)
            early += page.evaluate(KINDS_ASKED).count("xmlhttprequest")
            waits.append(page.evaluate(OPEN))
        composer.root.get_by_role("searchbox").first.fill("Héros 94")
        composer.pick(("Qui", "Héros 94"), ("Quoi", "arme n194"))
    yield Figure("Dice button: requests before it is tapped", early, 0)
    yield Figure("Dice button, 100 characters and 500 items: s to open", median(waits), 0.5)
