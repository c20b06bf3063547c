import re
from functools import cache

import wtforms

import forumbridge
from forumbridge.translations import french_catalogue
from tests.support.sentences import calls_in, forms_of, sentences_of

ENTRIES = [each for each in french_catalogue() if each.id]


@cache
def used():
    return set(sentences_of(forumbridge))


def test_every_sentence_is_translated():
    done = {(m.context, m.id) for m in ENTRIES if all(forms_of(m.string)) and not m.fuzzy}
    assert used() - done == set()


def test_every_translation_is_used():
    assert {(m.context, m.id) for m in ENTRIES} - used() - set(sentences_of(wtforms)) == set()


def test_no_sentence_is_written_in_both_languages_in_the_code():
    assert [words for name, words in calls_in(forumbridge) if name == "Text" and any(words)] == []


def test_a_translation_has_no_placeholder_that_its_english_lacks():
    def placeholders(message):
        return set(re.findall(r"%\(\w+\)\w|\{\w+\}", forms_of(message)[-1]))

    assert [m.id for m in ENTRIES if placeholders(m.string) - placeholders(m.id)] == []
