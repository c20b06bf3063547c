"""The practice board as a JSON file."""

import json
from dataclasses import asdict
from pathlib import Path

from forumbridge.errors import ForumbridgeError
from forumbridge.file_system import write_private
from forumbridge.phrases import phrase
from forumbridge.practice.records import (
    Account,
    Contents,
    MemberField,
    Post,
    PrivateMessage,
    Section,
    Settings,
    Topic,
)


class DamagedBoard(ForumbridgeError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            phrase(
                "The practice forum's file, {path}, cannot be read. Delete the demo's folder to "
                "start afresh.",
                path=str(path),
            )
        )


def save(contents: Contents, path: Path) -> None:
    write_private(path, json.dumps(asdict(contents)))


def load(path: Path) -> Contents:
    try:
        saved = json.loads(path.read_bytes())
        return Contents(
            settings=Settings(**saved["settings"]),
            categories={int(key): name for key, name in saved["categories"].items()},
            accounts={row["id"]: Account(**row) for row in saved["accounts"].values()},
            sections={row["id"]: Section(**row) for row in saved["sections"].values()},
            topics={row["id"]: Topic(**row) for row in saved["topics"].values()},
            posts={row["id"]: Post(**row) for row in saved["posts"].values()},
            logins=dict(saved["logins"]),
            last_topic_id=saved["last_topic_id"],
            last_post_id=saved["last_post_id"],
            fields={row["id"]: MemberField(**row) for row in saved.get("fields", {}).values()},
            messages=[PrivateMessage(**row) for row in saved.get("messages", [])],
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise DamagedBoard(path) from error
