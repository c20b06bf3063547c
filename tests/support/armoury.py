"""The default rulebook, with a few weapons and an NPC."""

from forumbridge.rulebook.loading import DEFAULT_RULEBOOK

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

# With one more of every other kind of thing, as a GM's own rulebook has.
OWN_GAME = (
    ARMOURY.replace("[npcs.trooper]", "[npcs.sbire]").replace('"Trooper"', '"Sbire"')
    + """
[items.medpac]
name = "medpac"
price = 50
heals = "2d4"
consumed = true

[items.bandage]
name = "bandage"
heals = "3"
consumed = true

[items.gilet]
name = "gilet"
armour = 2

[gauges.ki]
name = "Ki"
max = "4 + sag + ac"

[checks.meteo]
name = "Météo"
dice = "1d10"
outcomes = [{ when = "die <= 6", name = "Beau temps" }, { name = "Pluie" }]

[checks.drain]
name = "Drain"
dice = "1d6"
outcomes = [{ result = "success", damage = "2", gauge = "ki" }]
"""
)


THE_FORCE = """
[gauges.pf]
name = "PF"
max = "4 + 2 * sag"
granted = true

[gauges.dark]
name = "Côté obscur"
max = "10 + for"
start = 0

[skills.telekinesis]
name = "Télékinésie"
max = 18
granted = true
cost = { pf = 3 }
"""
