import pytest

from tests.forum.contract.loopback import loopback_stage


@pytest.fixture
def stage(tmp_path, monkeypatch):
    with loopback_stage("mybb", tmp_path, monkeypatch) as stage:
        yield stage
