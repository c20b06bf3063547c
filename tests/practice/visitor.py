"""Uses the board as a browser without scripts would."""

import re
from urllib.parse import urlencode

import requests
from bs4 import BeautifulSoup


class Visitor(requests.Session):
    def __init__(self, url):
        super().__init__()
        self.url = url
        self.trust_env = False

    def fetch(self, path, **options):
        return self.get(self.url + path, **options)

    def open(self, path):
        return _page(self.fetch(path))

    def submit(self, form, button="post", **typed):
        fields = [
            (field["name"], field.get("value", field.text))
            for field in form.select("input, textarea")
            if field["name"] not in typed
            and (field.get("type") != "checkbox" or field.has_attr("checked"))
            and (field.get("type") != "submit" or field["name"] == button)
        ]
        charset = form.find_parent("html").meta["content"].partition("charset=")[2]
        body = urlencode([*fields, *typed.items()], encoding=charset, errors="xmlcharrefreplace")
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        response = self.post(self.url + form["action"], body, headers=headers)
        assert response.status_code == 200
        return _page(response)

    def log_in(self, username, password):
        form = self.open("/login").find("form", {"name": "form_login"})
        return self.submit(form, "login", username=username, password=password)

    def become(self, account_id):
        return _page(self.post(self.url + "/practice/become", {"u": account_id}))

    def form(self, path="/t1-"):
        return message_form(self.open(path))

    def reply(self, message):
        return self.submit(self.form(), message=message)


def _page(response):
    return BeautifulSoup(response.text, "html5lib")


def message_form(page):
    return page.select_one('form[action="/post"]')


def user_id(page):
    return int(re.search(r'_userdata\["user_id"\] = (-?\d+)', page.script.string)[1])


def post_ids(page):
    return [int(post["id"][1:]) for post in page.select("div.post")]


def links(page, selector):
    return [link["href"] for link in page.select(selector)]
