import pytest

from forumbridge.forum.engines import ENGINES
from tests.forum.contract.loopback import loopback_stage


@pytest.fixture(params=ENGINES)
def stage(request, tmp_path, monkeypatch):
    with loopback_stage(request.param, tmp_path, monkeypatch) as stage:
        yield stage
