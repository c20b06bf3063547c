from forumbridge.game.results import Result
from tests.release import references

# Previews and the admin page give these, and no post does.
NEVER_IN_A_REPLY = {"RollPlanned", "FightStepUndone", "LoanExtended", "LoanWrittenOff"}


def test_every_reply_keeps_the_reference_that_a_release_gave_it(release_with_figures):
    recorded = (release_with_figures / "references.txt").read_text("utf-8").splitlines()
    assert references.listing().splitlines()[: len(recorded)] == recorded


def test_the_story_has_every_kind_of_result():
    def kinds(base):
        for kind in base.__subclasses__():
            yield from kinds(kind) if kind.__subclasses__() else [kind]

    public = {k.__name__ for k in kinds(Result) if k.__module__.startswith("forumbridge")}
    given = {type(result).__name__ for _, results, _ in references.told() for result in results}
    assert {name for name in public - given if not name.startswith("_")} == NEVER_IN_A_REPLY
