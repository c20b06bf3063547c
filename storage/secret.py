"""The key of the dice. It is made with the database and travels in its backups."""

from sqlite_utils import Database


def dice_secret(db: Database) -> bytes:
    secret: bytes = db.execute("SELECT secret FROM dice_secret").fetchone()[0]
    return secret
