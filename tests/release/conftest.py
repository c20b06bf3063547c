from pathlib import Path

import pytest

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name, scope="session")
def release(request):
    """The folder that ``record.py`` wrote for a release."""
    return request.param
