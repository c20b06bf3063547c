"""The ids in MyBB's links, both plain and "search engine friendly"."""

from forumbridge.forum.selfhosted.links import NUMBER, LinkKinds, id_reader, parameter

section_id = id_reader(parameter("forumdisplay", "fid"), rf"(?:^|/)forum-{NUMBER}[\w-]*\.html")
topic_id = id_reader(parameter("showthread", "tid"), rf"(?:^|/)thread-{NUMBER}[\w-]*\.html")
post_id = id_reader(
    rf"(?:^|/)(?:showthread\.php|thread-|post-)[^#]{{0,300}}#pid{NUMBER}",
    parameter("showthread", "pid"),
    rf"(?:^|/)(?:thread-[0-9]+-)?post-{NUMBER}\.html",
)
account_id = id_reader(parameter("member", "uid"), rf"(?:^|/)user-{NUMBER}\.html")
page_number = id_reader(parameter("(?:showthread|forumdisplay)", "page"), rf"-page-{NUMBER}\.html")


def last_post_of(link: str) -> int | None:
    """Return the topic, if the link is one to a topic's last post."""
    return topic_id(link) if "lastpost" in link else None


KINDS = LinkKinds(section_id, topic_id, last_post=last_post_of)
