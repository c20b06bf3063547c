"""MyBB 1.8, with its default theme or one that keeps its ids and class names."""

import re

from forumbridge.forum.engine import Engine
from forumbridge.forum.mybb.board import MybbBoard
from forumbridge.forum.mybb.topics import LAYOUT

_SIGNS = re.compile(rb"\bvar\s+my_post_key\s*=")

ENGINE = Engine("mybb", MybbBoard, lambda page: bool(_SIGNS.search(page)), LAYOUT.read_saved)
