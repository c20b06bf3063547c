import logging

from forumbridge import background, log_file
from forumbridge.home import Home
from forumbridge.log_file import LogFile, latest_entries

ADDRESS = "http://127.0.0.1:1"


def test_a_service_is_found_until_it_is_asked_to_stop(tmp_path):
    home = Home(tmp_path)
    with background.announced(home, ADDRESS) as here:
        assert (background.running_at(home), here.is_asked_to_stop()) == (ADDRESS, False)
        background.ask_to_stop(home)
        assert (background.running_at(home), here.is_asked_to_stop()) == (None, True)
        assert background.is_alive(home)
    assert not background.is_alive(home)


def test_a_second_service_on_one_home_leaves_the_first_in_place(tmp_path, monkeypatch):
    monkeypatch.setattr(background, "_CLAIM_SECONDS", 0)
    home = Home(tmp_path)
    with background.announced(home, ADDRESS):
        with background.announced(home, "http://127.0.0.1:2") as second:
            assert not second.is_asked_to_stop()
        assert background.running_at(home) == ADDRESS


def test_the_log_is_bounded_and_read_newest_first_with_whole_tracebacks(tmp_path, monkeypatch):
    monkeypatch.setattr(log_file, "LARGEST_BYTES", 300)
    home = Home(tmp_path)
    handler = LogFile(home)
    for number in range(100):
        handler.handle(logging.makeLogRecord({"msg": f"Kaël {number}\n  cause"}))
    latest = [entry.partition("Kaël ")[2] for entry in latest_entries(home, 3)]
    assert latest == ["99\n  cause", "98\n  cause", "97\n  cause"]
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 700
