"""phpBB 3.3, in any style."""

import re

from forumbridge.forum.engine import Engine
from forumbridge.forum.phpbb.board import PhpbbBoard
from forumbridge.forum.phpbb.links import SIGNS
from forumbridge.forum.phpbb.topics import POSTS

_SIGNS = re.compile(SIGNS.encode())

ENGINE = Engine("phpbb", PhpbbBoard, lambda page: bool(_SIGNS.search(page)), POSTS.read_saved)
