"""The checks of a board: one that only reads, and one that posts. Each step has its remedy."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from forumbridge.forum.board import Account, Board, TopicRow
from forumbridge.forum.diagnosis.step import Step, failed
from forumbridge.forum.diagnosis.trial_post import PostingCheck, check_posting
from forumbridge.forum.errors import BoardError, Busy, ShutOut
from forumbridge.language import Text

__all__ = ["PostingCheck", "Step", "check_connection", "check_posting"]

_LOGIN = Text("Connexion au forum", "Logging in to the board")
_INDEX = Text("Lecture de l'index", "Reading the index")
_TOPIC = Text("Lecture d'un sujet", "Reading a topic")
_NO_TOPIC = Text(
    "Les sections suivies n'ont pas encore de sujet : la lecture n'a pas été essayée.",
    "The watched sections have no topic yet, so reading one was not tried.",
)
_INDEX_LAGS = Text(
    "L'index ne montre pas les derniers messages de cette section : le bot ne les verrait pas. "
    "Affichez la section et son dernier message sur l'index.",
    "The index does not show this section's latest posts, so the bot would not see them. Show the "
    "section and its last post on the index.",
)
_NO_ACCOUNT = Text(
    "Aucun compte ne porte ce numéro. Il figure dans l'adresse du profil du membre.",
    "No account has this number. It is in the address of the member's profile.",
)
_IS_THE_BOT = Text(
    "C'est le compte du bot, dont les messages ne sont jamais lus. Donnez au bot un compte à lui.",
    "This is the bot's account, whose posts are never read. Give the bot an account of its own.",
)


def check_connection(
    board: Board, section_ids: Iterable[int], account_ids: Iterable[int]
) -> list[Step]:
    """Posts nothing. Stops at a refusal that further requests could make worse."""
    check = _Check(board)
    steps: list[Step] = []
    try:
        for step in check.run(section_ids, account_ids):
            steps.append(step)
    except BoardError as error:
        steps.append(failed(check.title, error))
    return steps


class _Check:
    def __init__(self, board: Board) -> None:
        # That of the step under way.
        self.title = _LOGIN
        self._board = board
        self._topics: list[TopicRow] = []
        self._newest_post_id = 0

    def run(self, section_ids: Iterable[int], account_ids: Iterable[int]) -> Iterator[Step]:
        me = self._board.me()
        yield Step(_LOGIN, True, Text(f"Compte : {me.name}.", f"Account: {me.name}."))
        self.title = _INDEX
        index = self._board.index()
        self._newest_post_id = index.newest_post_id
        yield Step(_INDEX, True)
        names = {section.id: f" ({section.name})" for section in index.sections}
        for section_id in section_ids:
            name = f"Section {section_id}{names.get(section_id, '')}"
            yield self._try(Text(name, name), partial(self._section, section_id))
        yield self._try(_TOPIC, self._topic)
        for account_id in account_ids:
            title = Text(f"Compte n° {account_id}", f"Account no. {account_id}")
            yield self._try(title, partial(self._account, account_id, me))

    def _try(self, title: Text, step: Callable[[], Step]) -> Step:
        self.title = title
        try:
            return step()
        except (ShutOut, Busy):
            raise
        except BoardError as error:
            return failed(title, error)

    def _section(self, section_id: int) -> Step:
        topics = self._board.listing(section_id).topics
        self._topics += topics
        newest = max((topic.last_post_id for topic in topics), default=0)
        # Asked again, since a post may have landed in between.
        if newest > self._newest_post_id and newest > self._board.index().newest_post_id:
            return Step(self.title, False, _INDEX_LAGS)
        return Step(self.title, True)

    def _topic(self) -> Step:
        if not self._topics:
            return Step(_TOPIC, True, _NO_TOPIC)
        topic = max(self._topics, key=lambda each: each.last_post_id)
        self._board.topic_page(topic.id, topic.last_address)
        return Step(_TOPIC, True, Text(f"« {topic.title} »", f'"{topic.title}"'))

    def _account(self, account_id: int, me: Account) -> Step:
        if account_id == me.id:
            return Step(self.title, False, _IS_THE_BOT)
        account = self._board.account(account_id)
        if account is None:
            return Step(self.title, False, _NO_ACCOUNT)
        return Step(self.title, True, Text(account.name, account.name))
