"""The check that only reads a board. Each of its steps that fails gives a remedy."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import islice
from operator import add

from forumbridge.forum import bounds
from forumbridge.forum.board import Account, Board, FindsLastPosts, Index, Listing, TopicRow
from forumbridge.forum.errors import BoardError, Busy, Gone, ShutOut, Unreadable
from forumbridge.forum.paging import missing_post, pages_backwards
from forumbridge.forum.sections import accounts_for
from forumbridge.language import Text
from forumbridge.phrases import as_text, phrase


@dataclass(frozen=True)
class Step:
    title: Text
    passed: bool
    # The remedy for a step that failed; for one that passed, what is worth knowing.
    detail: Text | None = None
    # The page that could not be read, as it came: mask its tokens before it is shown or saved.
    page: bytes = field(default=b"", repr=False)


def failed(title: Text, error: BoardError) -> Step:
    return Step(title, False, error.text, error.page if isinstance(error, Unreadable) else b"")


def unreadable_page(steps: Iterable[Step]) -> bytes:
    """Return the first page that a failed step kept, which is empty if there is none."""
    return next((step.page for step in steps if step.page and not step.passed), b"")


_LOGIN = phrase("Logging in to the board")
_INDEX = phrase("Reading the index")
_TOPIC = phrase("Reading a topic")
_LISTINGS_SEARCHED = 12
_TOPICS_TRIED = 3
_NO_TOPIC = phrase(
    "The bot found no topic in the watched sections, so it does not know whether it can read them. "
    "Open a topic there, or check the choice of sections, then run the test again."
)
_MOST_AN_HOUR = bounds.SEARCH_REQUESTS_AN_HOUR + bounds.SEARCH_REQUESTS_AT_ONCE
_SEARCHES = phrase(
    "The index does not say when this section gets a post, so the bot reads its list of topics at "
    "each poll. That costs at most {most_an_hour} requests an hour in all, and replies are slower "
    "if there are many such sections.",
    most_an_hour=_MOST_AN_HOUR,
)
_OPENS = phrase(
    "The list of topics does not link to the last post, so the bot opens topics to find it. That "
    "costs 1 to 3 more requests for each new post."
)
_ASKS = phrase(
    "The bot learns this theme by itself, by asking the board for the source of a few posts."
)
_CANNOT_ASK = phrase(
    "The bot must ask the board who wrote a post, and gets no answer. The test post (its "
    'button, or "check --post TOPIC") can teach it the theme in another way.'
)
_NO_ACCOUNT = phrase("No account has this number. It is in the address of the member's profile.")
_IS_THE_BOT = phrase(
    "This is the bot's account, whose posts are never read. Give the bot an account of its own."
)


def check_connection(
    board: Board, section_ids: Iterable[int], account_ids: Iterable[int]
) -> list[Step]:
    """Check the board without posting. Stop at a refusal that further requests could make worse."""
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
        self._index = Index((), 0)

    def run(self, section_ids: Iterable[int], account_ids: Iterable[int]) -> Iterator[Step]:
        me = self._board.me()
        yield Step(_LOGIN, True, phrase("Account: {name}.", name=me.name))
        self.title = _INDEX
        self._index = self._board.index()
        yield Step(_INDEX, True)
        names = {section.id: f" ({section.name})" for section in self._index.sections}
        for section_id in section_ids:
            name = f"Section {section_id}{names.get(section_id, '')}"
            yield self._try(as_text(name), partial(self._section, section_id))
        yield self._try(_TOPIC, self._topic)
        for account_id in account_ids:
            title = phrase("Account no. {account_id}", account_id=str(account_id))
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
        """A category, or a section with sub-forums only, is searched until a topic is found."""
        waiting, rows, lineage, opens_topics = [section_id], list[TopicRow](), {section_id}, False
        for each in islice(waiting, _LISTINGS_SEARCHED):
            listing = self._board.listing(each)
            rows = [*listing.topics, *self._looked_up(each, listing)]
            lineage |= {*listing.ancestor_ids, each}
            if rows:
                opens_topics = any(not link.is_global for link in listing.links)
                break
            waiting += [sub.id for sub in listing.subsections if sub.id not in waiting]
        self._topics += rows
        newest = max((row.last_post_id for row in rows), default=0)
        if not self._index_shows(lineage, newest):
            # Asked again, since a post may have landed in between.
            self._index = self._board.index()
        costs = [_SEARCHES] * (not self._index_shows(lineage, newest)) + [_OPENS] * opens_topics
        if costs and isinstance(self._board, FindsLastPosts):
            costs.append(self._board.last_post_remedy)
        return Step(self.title, True, reduce(add, costs) if costs else None)

    def _looked_up(self, section_id: int, listing: Listing) -> list[TopicRow]:
        if not isinstance(self._board, FindsLastPosts):
            return []
        rows = []
        for link in sorted(listing.links, key=lambda link: link.pinned)[:_LISTINGS_SEARCHED]:
            with suppress(Gone):
                found_in, row = self._board.look_up(link)
                if found_in == section_id or (found_in is None and not link.is_global):
                    rows.append(row)
            if len(rows) == _TOPICS_TRIED:
                break
        return rows

    def _index_shows(self, lineage: set[int], post_id: int) -> bool:
        return accounts_for([x for x in self._index.sections if x.id in lineage], post_id)

    def _topic(self) -> Step:
        """The next most recent topics stand in for a locked one, which has no quote form."""
        step = Step(_TOPIC, False, _NO_TOPIC)
        for row in sorted(self._topics, key=lambda row: -row.last_post_id)[:_TOPICS_TRIED]:
            page = next(pages_backwards(self._board, row.id, row.last_address))
            post = next((post for post in page.posts if post.id == row.last_post_id), None)
            if post is None:
                return Step(_TOPIC, False, missing_post(row.last_post_id))
            found = phrase(
                'Newest post found: no. {id}, in "{title}".', id=str(post.id), title=str(row.title)
            )
            if not (post.inferred or post.fault):
                return Step(_TOPIC, True, found)
            try:
                if self._board.original(row.id, post.id):
                    return Step(_TOPIC, True, found + _ASKS if post.unsure_words else found)
                step = Step(_TOPIC, False, missing_post(post.id))
            except Unreadable as error:
                step = Step(_TOPIC, False, _CANNOT_ASK + error.text, error.page)
        return step

    def _account(self, account_id: int, me: Account) -> Step:
        if account_id == me.id:
            return Step(self.title, False, _IS_THE_BOT)
        account = self._board.account(account_id)
        if account is None:
            return Step(self.title, False, _NO_ACCOUNT)
        return Step(self.title, True, as_text(account.name))
