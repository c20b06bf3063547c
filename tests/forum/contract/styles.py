"""Kinds of unusual style, each as changes to the pages of an imitation."""

import re

_PHPBB_POST = [('class="(post|author|content|signature)"', r'class="x-\1"')]
_NO_PHPBB_CLASSES = 'class="(forabg|forumbg|panel|row[^"]*|forumtitle|topictitle|lastpost|posts)"'
_MYBB_POST = [("author_information", "qui"), ("post_body", "mots"), ('id="pid_', 'id="x')]
_MYBB_SIGNATURE = ('class="signature"', 'class="devise"')
_MYBB_LAST_POST = r'<a href="showthread\.php\?tid=\d+&amp;action=lastpost">'

STYLES = {
    "phpbb": {
        "stock": [],
        "no class on names": [
            ('<p class="author">(.*?)</p>', r'<p class="author"><strong>\1</strong></p>'),
            ('class="username"', ""),
        ],
        "the id on an empty anchor": [(r'<div id="(p\d+)"', r'<a id="\1"></a><div')],
        "no stock class": [
            *_PHPBB_POST,
            (_NO_PHPBB_CLASSES, ""),
            ('class="(username|profile-details)"|id="(username_logged_in|nav-breadcrumbs)"', ""),
        ],
        "older than the program": [
            ('<link rel="canonical"[^>]*>|<ul id="nav-breadcrumbs">.*?</ul>', ""),
            ('<div class="pagination">.*?</div>', '<div class="pagination"></div>'),
            (r"\./ucp\.php\?mode=logout", ""),
        ],
        "no last-post links": [(r'<a href="\./viewtopic\.php\?p=[^>]*></a>', "")],
    },
    "mybb": {
        "stock": [],
        "a bare name": [
            ('<div class="author_information"><a[^>]*>(.*?)</a>', r"<div><span>\1</span>"),
            ('class="largetext"', ""),
        ],
        "the signature inside the text": [
            ('</div>\\s*<div class="signature">(.*?)</div>', r'<p class="devise">\1</p></div>')
        ],
        "no stock class": [
            *_MYBB_POST,
            _MYBB_SIGNATURE,
            (r'id="(post|tid|cat|mark_read)_\w+"|class="(forum_status|pagination\w*)"', ""),
        ],
        "no header": [
            (r'<a href="member\.php\?action=log(in|out)">|<div class="navigation">.*?</div>', "")
        ],
        "tiles": [
            (
                r'<tr><td><span class="forum_status".*?(<a href="[^>]*>)(.*?)</a>.*?</tr>',
                r'\1<div class="tuile">\2</div></a>',
            )
        ],
        "no last-post links": [(_MYBB_LAST_POST, "<a>")],
    },
}


def restyle(faults, changes):
    def rewrite(html):
        for pattern, replacement in changes:
            html = re.sub(pattern, replacement, html, flags=re.S)
        return html

    faults.on(times=None).rewrite_body(rewrite)
