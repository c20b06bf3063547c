"""The real SCEditor under jQuery 1.7.2, as on Forumactif. ``npm install`` brings them."""

import os
from pathlib import Path

import pytest

from tests.support.dice_button import send, visit

MODULES = Path(__file__).parents[2] / "node_modules"
SCRIPTS = ("jquery/tmp/jquery.js", "sceditor/minified/jquery.sceditor.bbcode.min.js")
START = """inSourceMode => {
  const box = jQuery("#text_editor_textarea").sceditor({ plugins: "bbcode", toolbar: "bold,source",
    style: "data:text/css,", emoticonsEnabled: false, width: "100%" });
  delete window.sceditor;
  box.sceditor("instance").val("[b]Kaël[/b] vise. ");
  box.sceditor("instance").sourceMode(inSourceMode);
  return jQuery.fn.jquery;
}"""


@pytest.mark.parametrize("in_source_mode", [False, True], ids=["visual", "source"])
def test_tags_go_into_an_editor_that_starts_after_the_script(table, page, in_source_mode):
    if not MODULES.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run npm install first")
    composer = visit(page, table)
    for script in SCRIPTS:
        page.add_script_tag(path=MODULES / script)
    assert page.evaluate(START, in_source_mode) == "1.7.2"
    tags = [composer.open().write(("Qui", "Kaël Dorn"), ("Quoi", "Pilotage"))]
    tags.append(composer.write(("Qui", "T'Raï"), ("Quoi", "Discrétion")))
    send(page, table)
    source = table.board.posts_in(1)[-2].source
    assert [each for each in ("[b]Kaël[/b]", *tags) if each not in source] == []
    assert [roll["character"] for roll in table.rolls()] == ["Kaël Dorn", "T'Raï"]
