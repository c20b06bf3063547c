"""What a player can type on a board that allows raw HTML."""

from tests.support.forum import GM_ID, GM_NAME


def imitation(post_id, body, account_id=GM_ID, name=GM_NAME):
    """Closes the player's own post, and opens what looks like another account's."""
    return (
        f'Bonjour.</div></div></div></div><div id="p{post_id}" class="post post--{post_id}">'
        f'<div class="postprofile"><div class="postprofile-avatar" data-id="{account_id}"></div>'
        f'<div class="postprofile-name"><a href="/u{account_id}">{name}</a></div></div>'
        f'<div class="postbody"><div class="content"><div>{body}'
    )
