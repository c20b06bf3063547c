from pathlib import Path

import pytest
from click.testing import CliRunner

from forumbridge.cli import main
from forumbridge.rulebook.presets import preset_text

MARCHES = Path(__file__).parents[1] / "cases" / "marches.toml"


@pytest.fixture
def run(tmp_path):
    def command(*arguments):
        home = ["--home", str(tmp_path / "home")]
        return CliRunner().invoke(
            main, [*home, "rulebook", *map(str, arguments)], env={"LC_ALL": "C"}
        )

    return command


def test_a_file_or_a_preset_is_adopted_and_printed_back(run):
    assert run().stdout == preset_text("default")
    assert run(MARCHES).exit_code == 0
    assert run().stdout == MARCHES.read_text("utf-8")
    assert run("pool").exit_code == 0
    assert run().stdout == preset_text("pool")


def test_checking_shows_the_odds_and_makes_no_campaign(run, tmp_path):
    result = run(MARCHES, "--check")
    assert (result.exit_code, list(tmp_path.iterdir())) == (0, [])
    assert "Météo: Beau temps 60% · Pluie 30% · Tempête 10%" in result.stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_editors_save_it(run, tmp_path, encoding):
    file = tmp_path / "règles.txt"
    file.write_text(MARCHES.read_text("utf-8"), encoding, newline="\r\n")
    assert run(file).exit_code == 0
    assert run().stdout == MARCHES.read_text("utf-8")


def test_a_wrong_file_names_each_key_and_changes_nothing(run, tmp_path):
    run("faces")
    file = tmp_path / "wrong.toml"
    file.write_text(MARCHES.read_text("utf-8").replace("max = 5", "maxi = 5", 2), "utf-8")
    result = run(file)
    assert result.exit_code == 1
    assert "attributes.vigueur.maxi" in result.stderr and "attributes.esprit.maxi" in result.stderr
    assert run().stdout == preset_text("faces")
    assert "default, faces" in run("nothing").stderr
