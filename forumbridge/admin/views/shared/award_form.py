"""The form that gives or takes XP, credits and hit points, for one character or several."""

from collections.abc import Sequence

from flask_babel import gettext, lazy_gettext
from wtforms import BooleanField, SelectChoice, SelectField

from forumbridge.admin.views.shared.display import money_name
from forumbridge.admin.views.shared.fields import number_field, reason_field
from forumbridge.admin.views.shared.gm import game_for_reader, gm_name, summary
from forumbridge.admin.web import context
from forumbridge.admin.web.forms import AdminForm, Done, Refusal
from forumbridge.game.page_actions import awards

_SHARED = {
    "give_xp": (awards.award_xp, 1),
    "take_xp": (awards.award_xp, -1),
    "give_credits": (awards.award_credits, 1),
    "take_credits": (awards.award_credits, -1),
}


def _deeds() -> list[SelectChoice]:
    """Those that the game has."""
    rulebook = context.rulebook()
    money = money_name()
    deeds = [
        (rulebook.levels, "give_xp", gettext("Award XP")),
        (rulebook.money, "give_credits", gettext("Give %(money)s", money=money)),
        (rulebook.hp, "heal", gettext("Heal")),
        (rulebook.hp, "wound", gettext("Deal damage")),
        (rulebook.money, "take_credits", gettext("Take %(money)s", money=money)),
        (rulebook.levels, "take_xp", gettext("Take XP back")),
    ]
    return [SelectChoice(deed, label) for part, deed, label in deeds if part]


class AwardForm(AdminForm):
    deed = SelectField(lazy_gettext("What to do"), choices=_deeds)
    amount = number_field(
        lazy_gettext("Amount"), description=lazy_gettext("To heal in full, leave it empty.")
    )
    split = BooleanField(lazy_gettext("Split the XP or the money between them"))
    reason = reason_field()

    def apply_to(self, ids: Sequence[int], destination: str) -> Done:
        game, by, reason = game_for_reader(), gm_name(), self.reason.data or ""
        deed, amount = self.deed.data, self.amount.data
        if self.split.data and deed not in _SHARED:
            raise Refusal(gettext("Only XP and money can be split."), "split")
        if deed == "heal" and amount is None:
            notice = awards.heal(game, by, ids, None, reason)
        elif amount is None or amount < 1:
            raise Refusal(gettext("Enter an amount of 1 or more."), "amount")
        elif deed in _SHARED:
            award, sign = _SHARED[deed]
            notice = award(game, by, ids, sign * amount, reason, split=self.split.data)
        else:
            notice = (awards.heal if deed == "heal" else awards.wound)(
                game, by, ids, amount, reason
            )
        return Done(summary(notice), destination)
