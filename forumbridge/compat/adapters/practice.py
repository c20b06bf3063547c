"""From when the practice forum had no private messages."""

from forumbridge.language import Text

NOT_DELIVERED = Text(
    "Le forum d’essai ne distribue pas les messages privés.",
    "The practice forum does not deliver private messages.",
)
