"""The default rulebook, with a few weapons and an NPC."""

from forumbridge.rulebook.reading import DEFAULT_RULEBOOK

ARMOURY = (
    DEFAULT_RULEBOOK.text
    + """
[items.blaster]
name = "blaster"
skill = "ranged_weapons"
damage = "10"

[items.grenade]
name = "grenade"
skill = "throwing"
damage = "2d6"
consumed = true

[npcs.trooper]
name = "Trooper"
hp = 20
ac = 2
stats = { ranged_weapons = 10 }
items = ["blaster", "grenade"]
"""
)
