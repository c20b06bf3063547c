"""Loans and transfers."""

from collections.abc import Callable
from dataclasses import replace

from flask import abort, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext

from forumbridge.admin.views.sheets.viewing import sheet_or_404
from forumbridge.admin.web import context, fields, gm
from forumbridge.admin.web.display import money_name
from forumbridge.admin.web.forms import AdminForm, Done, Preview, PreviewedForm, Refusal, submit
from forumbridge.admin.web.gm import summary
from forumbridge.game.features import loans as lending
from forumbridge.game.features import money
from forumbridge.game.results import Result
from storage import loans as stored_loans


class LoanForm(AdminForm):
    amount = fields.number_field(lazy_gettext("Amount"), required=True)
    rate_percent = fields.number_field(
        lazy_gettext("Interest, in percent"),
        required=True,
        description=lazy_gettext("Counted once, for the whole term."),
    )
    days = fields.number_field(lazy_gettext("Term, in real days"), required=True)
    reason = fields.reason_field()


class RepaymentForm(AdminForm):
    amount = fields.number_field(
        lazy_gettext("Amount"),
        required=True,
        description=lazy_gettext("It goes to the oldest loan first."),
    )
    reason = fields.reason_field()


class TransferForm(AdminForm):
    payee_id = fields.PickField(lazy_gettext("To whom"), "—")
    amount = fields.number_field(lazy_gettext("Amount"), required=True)
    reason = fields.reason_field()


class ExtensionForm(AdminForm):
    days = fields.number_field(
        lazy_gettext("More days"),
        required=True,
        description=lazy_gettext("From the deadline, or from today if it has passed."),
    )
    reason = fields.reason_field()


class WriteOffForm(PreviewedForm):
    reason = fields.reason_field()


def loans(character_id: int) -> str:
    return render_template(
        "sheets/loans.html",
        character=sheet_or_404(character_id),
        loans=stored_loans.open_loans(context.database(), character_id),
        now=context.now(),
    )


def lend(character_id: int) -> ResponseReturnValue:
    form = LoanForm()
    command = _from_form(lending.lend, form, character_id=character_id)
    return _page(
        character_id, gettext("Grant a loan"), form, command, gettext("The loan has been granted.")
    )


def repay(character_id: int) -> ResponseReturnValue:
    form = RepaymentForm()
    command = _from_form(lending.repay, form, character_id=character_id)
    return _page(character_id, gettext("Repay"), form, command)


def transfer(character_id: int) -> ResponseReturnValue:
    form = TransferForm()
    fields.offer_characters(form.payee_id)

    def command() -> Result:
        if form.payee_id.data is None:
            raise Refusal(gettext("Choose a character."), "payee_id")
        return _from_form(money.transfer, form, payer_id=character_id)()

    return _page(character_id, gettext("Transfer %(money)s", money=money_name()), form, command)


def extend(character_id: int, loan_id: int) -> ResponseReturnValue:
    _check_loan(character_id, loan_id)
    form = ExtensionForm()
    command = _from_form(lending.extend, form, loan_id=loan_id)
    return _page(
        character_id,
        gettext("Extend the loan"),
        form,
        command,
        gettext("The loan has been extended."),
        loan_id,
    )


def write_off(character_id: int, loan_id: int) -> ResponseReturnValue:
    _check_loan(character_id, loan_id)
    character, form = sheet_or_404(character_id), WriteOffForm()
    command = _from_form(lending.write_off, form, loan_id=loan_id)
    preview = Preview(form, command, gist=lambda _result: None)
    return preview.at_once(lambda result: _done(character_id, result)) or render_template(
        "sheets/confirm.html",
        character=character,
        title=gettext("Write off the debt"),
        back=url_for(".loans", character_id=character_id),
        preview=preview,
    )


def _check_loan(character_id: int, loan_id: int) -> None:
    loan = stored_loans.get(context.database(), loan_id)
    if loan is None or loan.character_id != character_id:
        abort(404)


def _from_form(command: Callable[..., Result], form: AdminForm, **ids: int) -> Callable[[], Result]:
    """The fields that the GM fills in are named after the command's arguments."""
    typed = {field.name: field.data for field in form if not field.flags.hidden}
    return lambda: gm.run(command, **ids, **typed)


def _done(character_id: int, result: Result) -> Done:
    return Done(summary([result]), url_for(".loans", character_id=character_id))


def _page(
    character_id: int,
    title: str,
    form: AdminForm,
    command: Callable[[], Result],
    message: str = "",
    loan_id: int | None = None,
) -> ResponseReturnValue:
    """``message`` stands in for a summary with a date, which the next page gives in local time."""
    character = sheet_or_404(character_id)

    def change() -> Done:
        done = _done(character_id, command())
        return replace(done, message=message or done.message)

    debts = stored_loans.open_loans(context.database(), character_id)
    return submit(form, change) or render_template(
        "sheets/money_form.html",
        character=character,
        title=title,
        form=form,
        loans=[loan for loan in debts if loan_id in (None, loan.id)],
        now=context.now(),
    )
