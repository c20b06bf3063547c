"""The ids in phpBB's links. Addresses are made anew from them, as links may carry a session id."""

from forumbridge.forum.selfhosted.links import NUMBER, IdReader, LinkKinds, id_reader, parameter

section_id = id_reader(parameter("viewforum", "f"))
topic_id = id_reader(parameter("viewtopic", "t"))
post_id = id_reader(rf"(?:^|/)viewtopic\.php\?[^#]{{0,300}}#p{NUMBER}", parameter("viewtopic", "p"))
account_id = id_reader(parameter("memberlist", "u"))
start = id_reader(parameter("view(?:topic|forum)", "start"))


def _own(read_id: IdReader) -> IdReader:
    """phpBB's own links are relative, unlike a style's credits to another board."""
    return lambda link: None if "//" in link else read_id(link)


KINDS = LinkKinds(_own(section_id), _own(topic_id), last_post=_own(post_id))
# The account of all guests.
GUEST = 1
# phpBB answers an offset past the end with the last page.
PAST_THE_END = 999_999_999
# On every page of the program's, in any style.
SIGNS = r"""<body\s[^<>]{0,200}\bid=["']phpbb["']|\bhref=["']\./(?:ucp|viewforum)\.php"""
