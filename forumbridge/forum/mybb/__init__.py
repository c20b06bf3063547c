"""MyBB 1.8, in any theme."""

import re

from forumbridge.forum.engine import Engine
from forumbridge.forum.mybb.board import MybbBoard
from forumbridge.forum.mybb.topics import POSTS

_SIGNS = re.compile(rb"\bvar\s+my_post_key\s*=")

ENGINE = Engine("mybb", MybbBoard, lambda page: bool(_SIGNS.search(page)), POSTS.read_saved)
