import logging

import pytest


@pytest.fixture(autouse=True)
def _keep_log_levels():
    """A command sets them for its whole process, which here is that of the other tests too."""
    loggers = [logging.getLogger(name) for name in ("forumbridge", "urllib3")]
    levels = [logger.level for logger in loggers]
    yield
    for logger, level in zip(loggers, levels, strict=True):
        logger.setLevel(level)
