"""The admin pages in a large campaign, against a small one."""

from functools import partial
from statistics import median

from tests.admin.test_page_cost import PAGES
from tests.bench.setting import Figure, fresh_table, grow, seconds
from tests.support.admin import AdminClient, admin_app

TURNS = 15
# The CSV export is every sheet by nature, so it is no page.
TIMED = ["/", "/settings", *(page for page in PAGES if page != "/export.csv")]


def _logged_in(table, characters, rolls):
    grow(table, characters, rolls)
    table.set("admin.public_pages", True)
    table.poll()
    client = AdminClient(admin_app(table.poller))
    client.log_in()
    return client.http


def admin_pages():
    with fresh_table() as small, fresh_table() as large:
        clients = _logged_in(small, 50, 10_000), _logged_in(large, 500, 100_000)
        times = {}
        for page in TIMED:
            views = [partial(client.get, page, follow_redirects=True) for client in clients]
            assert all(view().status_code == 200 for view in views), page
            turns = [[seconds(view) for view in views] for _ in range(TURNS)]
            times[page] = [median(column) for column in zip(*turns, strict=True)]
    worst = max(times, key=lambda page: times[page][1] / times[page][0])
    before, after = times[worst]
    detail = f"{worst} of {len(times)} pages: {after * 1000:.1f} ms against {before * 1000:.1f} ms"
    yield Figure("Worst admin page, ten times the campaign: time", after / before, 2, detail)
