import pytest

from forumbridge.config import load_config, update_config
from forumbridge.errors import ConfigError


def test_tables_written_by_hand_are_read_and_outlive_a_change(new_table):
    with new_table.home.config_file.open("a") as file:
        file.write("\n[sync.profile]\nhp = 7  # la barre\nmana = -9\n")
    update_config(new_table.home, {"sync.sheets_topic": 12, "sync.rpg_sheet": {"xp": 1}})
    sync = load_config(new_table.home).sync
    assert (sync.sheets_topic, sync.profile, sync.rpg_sheet) == (
        12,
        {"hp": 7, "mana": -9},
        {"xp": 1},
    )


@pytest.mark.parametrize("value", [7, {"hp": "7"}, {"hp": True}, {"hp": 0}, {"hp": 7, "xp": 7}])
def test_a_wrong_table_of_fields_is_refused(new_table, value):
    with pytest.raises(ConfigError, match=r"sync\.profile"):
        update_config(new_table.home, {"sync.profile": value})
