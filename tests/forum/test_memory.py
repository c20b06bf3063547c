"""A page full of imitated posts must not fill the computer's memory."""

import subprocess
import sys

import pytest

KNOWN = (
    '<div class="post post--{n}"><div class="postprofile-name"><strong>Léa</strong></div>'
    '<div class="postbody"><div class="content"><div>Texte {n}</div></div></div></div>'
)
UNKNOWN = '<div class="post--{n}"><b class="pseudo">Léa</b><p class="msg">Texte {n}</p></div>'
POSTS = 1500
READ = """
import re, sys
from forumbridge.forum.engines import read_saved_page
_, posts = read_saved_page(sys.stdin.buffer.read())
print(len(posts), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("post", [KNOWN, UNKNOWN], ids=["known theme", "unknown theme"])
def test_the_posts_of_a_page_are_not_all_held_parsed_at_once(post):
    posts = "".join(post.format(n=n + 1) for n in range(POSTS))
    page = f'<body id="modernbb"><script>var _userdata = {{}}; _userdata["x"] = 1</script>{posts}'
    done = subprocess.run([sys.executable, "-c", READ], input=page.encode(), capture_output=True)
    count, kilobytes = map(int, done.stdout.split())
    assert count == POSTS
    assert kilobytes < 200_000
