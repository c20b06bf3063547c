"""phpBB 3.3, with prosilver or a style that keeps its class names."""

import re

from forumbridge.forum.engine import Engine
from forumbridge.forum.phpbb.board import PhpbbBoard
from forumbridge.forum.phpbb.topics import LAYOUT

_SIGNS = re.compile(rb"""<body\s[^<>]{0,200}\bid=["']phpbb["']""")

ENGINE = Engine("phpbb", PhpbbBoard, lambda page: bool(_SIGNS.search(page)), LAYOUT.read_saved)
