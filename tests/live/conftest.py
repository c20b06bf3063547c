from contextlib import closing

import pytest

from tests.live.stage import LiveStage


@pytest.fixture
def stage(tmp_path, request):
    with closing(LiveStage(tmp_path)) as stage:
        if hasattr(request.config, "workerinput"):
            pytest.skip("the live tests share their accounts: run them with no -n")
        yield stage
