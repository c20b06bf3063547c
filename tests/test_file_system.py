import os
from pathlib import Path

import pytest

from forumbridge import file_system
from forumbridge.file_system import write_private


@pytest.mark.parametrize(("refusals", "kept"), [(3, "new"), (100, "old")])
def test_a_blocked_rename_is_tried_again_and_never_leaves_half_a_file(
    tmp_path, monkeypatch, refusals, kept
):
    file, replace, tries = tmp_path / "secret", Path.replace, []
    write_private(file, "old")

    def held_by_an_antivirus(source, target):
        tries.append(source)
        if len(tries) <= refusals:
            raise PermissionError(13, "Sharing violation")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held_by_an_antivirus)
    monkeypatch.setattr(file_system.time, "sleep", lambda _seconds: None)
    if kept == "old":
        with pytest.raises(PermissionError):
            write_private(file, "new")
    else:
        write_private(file, "new")
    assert (file.read_text(), list(tmp_path.iterdir())) == (kept, [file])
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600
