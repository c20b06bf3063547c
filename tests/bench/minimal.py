"""The least that any bot must do to answer a post: the yardstick of the benchmarks."""

import re

import requests
from bs4 import BeautifulSoup

from tests.support.forum import BOT_NAME, BOT_PASSWORD


class MinimalScript:
    """The product's four requests and one parse of the topic page. It stores nothing."""

    def __init__(self, url):
        self.url, self.http = url, requests.Session()
        self._submit(self._parse("/login"), "form_login", username=BOT_NAME, password=BOT_PASSWORD)

    def answer(self, bbcode):
        section = re.search(r'href="(/f1-[^"]*)"', self.http.get(self.url).text)[1]
        listing = self.http.get(self.url + section).text
        last_page = re.search(r'href="(/t1[p-][^"#]*)#\d+"', listing)[1]
        self._submit(self._parse(last_page), "post", message=bbcode)

    def _parse(self, address):
        return BeautifulSoup(self.http.get(self.url + address).content, "html5lib")

    def _submit(self, page, name, **typed):
        form = page.find("form", attrs={"name": name})
        hidden = [(i["name"], i.get("value", "")) for i in form.find_all("input", type="hidden")]
        buttons = [("post", "1"), ("login", "1")]
        self.http.post(self.url + form["action"], [*hidden, *buttons, *typed.items()])
