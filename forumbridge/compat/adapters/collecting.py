"""Release 1.0's first step of a round, which is now two."""

from forumbridge.worker.campaign import OnlineCampaign
from forumbridge.worker.collect.survey import survey
from forumbridge.worker.collect.topics import read_topics
from forumbridge.worker.round import Round


def collect(campaign: OnlineCampaign, round_: Round, *, reread_recent: bool = False) -> None:
    survey(campaign, round_)
    read_topics(campaign, round_, reread_recent=reread_recent)
