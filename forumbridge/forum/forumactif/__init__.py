"""Forumactif, also known as Forumotion, Foroactivo, Forumieren and Forumeiros."""

from forumbridge.forum.engine import Engine
from forumbridge.forum.forumactif.accounts import recognises
from forumbridge.forum.forumactif.board import ForumactifBoard
from forumbridge.forum.forumactif.topics import read_saved_posts

ENGINE = Engine("forumactif", ForumactifBoard, recognises, read_saved_posts)
