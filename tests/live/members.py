"""People on a real board, acting as a browser would. Shares no code with the engines it tests."""

import re
import time
from urllib.parse import urljoin

import requests
from bs4 import BeautifulSoup

LONGEST_FLOOD_WAIT = 130
PHPBB_GUEST = 1


class Member:
    """What both programs share. A subclass knows the addresses."""

    # phpBB refuses a form sent back within the second that issued it.
    typing_seconds = 0.0

    def __init__(self, url, name, password):
        self.url, self.name = url.rstrip("/") + "/", name
        self.http = requests.Session()
        self.log_in(password)

    def get(self, address):
        return self.http.get(urljoin(self.url, address), timeout=30)

    def number_in_cookie(self, suffix):
        values = (cookie.value for cookie in self.http.cookies if cookie.name.endswith(suffix))
        return int(next(values, "0").partition("_")[0])

    def submit(self, page, selector, **typed):
        form = BeautifulSoup(page.content, "html5lib").select(selector)[-1]
        fields = {
            field["name"]: field.get("value", "on")
            for field in form.select("input[name][type=hidden], input[name=subject], [checked]")
        }
        time.sleep(self.typing_seconds)
        return self.http.post(urljoin(page.url, form["action"]), fields | typed, timeout=30)

    def write(self, address, selector, pattern, **typed):
        """Post, waiting out flood control, and give the id that ``pattern`` finds on success."""
        deadline = time.monotonic() + LONGEST_FLOOD_WAIT
        while True:
            answer = self.submit(self.get(address), selector, **typed)
            if found := re.search(pattern, self.landing(answer)):
                return int(found[1])
            error = BeautifulSoup(answer.content, "html5lib").select_one(".error")
            assert error and time.monotonic() < deadline, f"{self.name} could not post: {error}"
            time.sleep(1)

    def landing(self, answer):
        """Where the board sends the browser next, by a redirect or a refresh."""
        refresh = re.search(r'http-equiv="refresh" content="([^"]+)', answer.text)
        return refresh[1] if refresh else answer.url if answer.history else ""


class PhpbbMember(Member):
    typing_seconds = 1.0

    def log_in(self, password):
        page = self.get("ucp.php?mode=login")
        form = "form:has([name=password])"
        self.submit(page, form, username=self.name, password=password, login="1")
        self.id = self.number_in_cookie("_u")
        assert self.id > PHPBB_GUEST, f"{self.name} could not log in"

    def open_topic(self, section_id, title, text):
        address = f"posting.php?mode=post&f={section_id}"
        return self.write(
            address, "#postform", r"[?&]t=(\d+)", subject=title, message=text, post="1"
        )

    def reply(self, topic_id, text):
        address = f"posting.php?mode=reply&t={topic_id}"
        return self.write(address, "#postform", r"#p(\d+)", message=text, post="1", attach_sig="1")

    def edit(self, post_id, text):
        address = f"posting.php?mode=edit&p={post_id}"
        self.write(address, "#postform", r"#p(\d+)", message=text, post="1")

    def inbox(self):
        page = BeautifulSoup(self.get("ucp.php?i=pm&folder=inbox").content, "html5lib")
        return [link.text.strip() for link in page.select("a.topictitle")]

    def sign(self, text):
        page = self.get("ucp.php?i=ucp_profile&mode=signature")
        self.submit(page, "#postform", signature=text, submit="1")

    def lock(self, topic_id):
        topic = BeautifulSoup(self.get(f"viewtopic.php?t={topic_id}").content, "html5lib")
        question = self.get(topic.select_one("#quickmod a[href*='action=lock']")["href"])
        yes = BeautifulSoup(question.content, "html5lib").select_one("input[name=confirm]")
        self.submit(question, "form#confirm", confirm=yes["value"])


class MybbMember(Member):
    def log_in(self, password):
        page = self.get("member.php?action=login")
        self.submit(page, "form:has([name=password])", username=self.name, password=password)
        self.id = self.number_in_cookie("mybbuser")
        assert self.id, f"{self.name} could not log in"

    def open_topic(self, section_id, title, text):
        address = f"newthread.php?fid={section_id}"
        pattern = r"(?:tid=|thread-)(\d+)"
        return self.write(address, "form[name=input]", pattern, subject=title, message=text)

    def reply(self, topic_id, text):
        typed = {"message": text, "postoptions[signature]": "1"}
        return self.write(f"newreply.php?tid={topic_id}", "form[name=input]", r"#pid(\d+)", **typed)

    def edit(self, post_id, text):
        self.write(f"editpost.php?pid={post_id}", "form[name=input]", r"#pid(\d+)", message=text)

    def inbox(self):
        page = BeautifulSoup(self.get("private.php?fid=0").content, "html5lib")
        return [link.text.strip() for link in page.select("td a.new_pm, td a.old_pm")]

    def sign(self, text):
        page = self.get("usercp.php?action=editsig")
        self.submit(page, "form:has([name=signature])", signature=text, submit="1")

    def lock(self, topic_id):
        page = self.get(f"showthread.php?tid={topic_id}")
        self.submit(page, "form#moderator_options", action="openclosethread")


MEMBERS = {"phpbb": PhpbbMember, "mybb": MybbMember}
