"""The admin page of a real process, through real HTTP, and waiting for such a process."""

import time
from urllib.parse import urljoin

from bs4 import BeautifulSoup


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return found


def submit(browser, page, selector, **typed):
    form = BeautifulSoup(page.text, "html.parser").select_one(selector)
    fields = [(i["name"], i.get("value", "")) for i in form.select("input[type=hidden]")]
    return browser.post(urljoin(page.url, form.get("action")), [*fields, *typed.items()])
