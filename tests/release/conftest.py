from pathlib import Path

import pytest

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name, scope="session")
def release(request):
    """The folder that ``record.py`` wrote for a release."""
    return request.param


@pytest.fixture(params=RELEASES[1:], ids=lambda folder: folder.name)
def release_with_figures(request):
    """The first release's references did not hold a reply's figures."""
    return request.param
