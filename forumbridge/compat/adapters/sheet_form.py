"""The form of a sheet, when there was only the default game."""

from forumbridge.admin.views.sheets.form import sheet_form
from forumbridge.rulebook.reading import DEFAULT_RULEBOOK

SheetForm = sheet_form(DEFAULT_RULEBOOK)
