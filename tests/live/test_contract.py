"""The contract of every engine, with a real board for its stage."""

from tests.forum.contract.test_reading import *  # noqa: F403
from tests.forum.contract.test_replying import *  # noqa: F403
from tests.forum.contract.test_writing import *  # noqa: F403
