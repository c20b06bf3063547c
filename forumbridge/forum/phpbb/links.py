"""The ids in phpBB's links. Addresses are made anew from them, as links may carry a session id."""

from forumbridge.forum.selfhosted.links import NUMBER, id_reader, parameter

section_id = id_reader(parameter("viewforum", "f"))
topic_id = id_reader(parameter("viewtopic", "t"))
post_id = id_reader(rf"(?:^|/)viewtopic\.php\?[^#]{{0,300}}#p{NUMBER}", parameter("viewtopic", "p"))
account_id = id_reader(parameter("memberlist", "u"))
start = id_reader(parameter("view(?:topic|forum)", "start"))
