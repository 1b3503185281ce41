"""What a student can say about one column. Drafts and tables store these words, so keep them."""

from engine.table import Column

CATEGORIES = "categories"  # its numbers are labels too
AS_WRITTEN = "as written"  # no label is a gap, or merged with another
WORDS_ARE_MISSING = "words are missing"
CASE_MATTERS = "case matters"
CASE_IS_NOTHING = "case is nothing"
LABELS_DIFFER = "labels differ"  # Y is not Yes
SPELL_OUT = "spell out"  # Y is Yes
AMOUNTS = "amounts"  # "5 kg" is 5, and "7 / 10" is 7
SHARES = "shares"  # "7 / 10" is 70%
NO_CODES = "no codes"  # 99 is 99
CASES = "cases"  # it does not make a row stand for several cases
FAILURES = "failures"  # as `trials`, it counts the trials without the event
LEAVE_OUT = "leave out"
# These go before a value.
MISSING = "missing:"
LABEL = "label:"  # it is no gap
OWN_CLASS = "class:"
MEANS = "means:"  # then a label, a line break, and the label that it is a slip for
NAMESAKE = "namesake:"  # then which of the columns with this name is meant, from 1
# The reader notes these itself, as reasons not to choose the column unasked.
SHARES_ITS_NAME = "shares its name"
NAMES_ITS_ROW = "names its row"


def values_after(prefix: str, answers: tuple[str, ...]) -> list[str]:
    return [answer.removeprefix(prefix) for answer in answers if answer.startswith(prefix)]


def slips(answers: tuple[str, ...]) -> list[list[str]]:
    """Return each label that was mistyped, with the one that was meant."""
    return [slip.split("\n") for slip in values_after(MEANS, answers)]


def is_open(column: Column) -> bool:
    """Whether a doubt is worth a question even when the student has not asked for the column."""
    return bool(column.choices) and column.choices[0][1] != CATEGORIES  # the likeliest is first
