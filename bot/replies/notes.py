"""What a command did, and why, wherever its result could look like a bug."""

import itertools

from bot import actions
from bot.replies.equations import query_answer, step_arithmetic
from bot.replies.reply import lines
from bot.wording import count, escape, exact, named
from engine.catalogue import CATALOGUE
from engine.edits import usable_terms
from engine.errors import listed
from engine.session import Session

RISE = 1e-9  # a smaller one is rounding
CURES = {"xor": "x*y", "rings": "x, y, x^2, y^2"}


def explain(action: actions.Action | None, before: Session, after: Session) -> str:
    data = after.data
    match action:
        case actions.Train():
            return _training(action, before, after)
        case actions.Probability():
            return query_answer(after)
        case actions.Predict():
            return query_answer(after, solved=action.probability is not None)
        case actions.Threshold():
            return (
                f"Threshold {exact(before.threshold)} → **{exact(after.threshold)}**. It changes "
                "the verdicts, not the probabilities, so the log-loss stays the same."
            )
        case actions.LearningRate():
            return (
                f"Learning rate {exact(before.learning_rate)} → **{exact(after.learning_rate)}**. "
                "It sets the size of each step, so nothing moves until you `/train`."
            )
        case actions.Seed() if not (data.is_cloud or data.test):
            return (
                "The seed does not apply to these rows, which are fixed. "
                "It is kept for a holdout, mini-batches and the point clouds."
            )
        case actions.Seed() | actions.Noise():
            redrawn = "points" if data.is_cloud else "test rows"
            return f"New {redrawn}, the same weights. The epochs start again."
        case actions.LoadDataset():
            return _dataset(after)
        case actions.Features():
            return _terms(action, before, after)
        case actions.Target():
            return _outcome(after)
    return ""


def _training(action: actions.Train, before: Session, after: Session) -> str:
    data, rows = after.data, after.metrics.rows
    in_batches = action.batch is not None and action.batch < rows
    notes = []
    if action.batch and in_batches:
        steps = -(-rows // action.batch)
        notes.append(f"Each epoch took {steps:,} steps of {count(action.batch, 'row')}.")
    elif action.epochs == 1:
        notes.append(step_arithmetic(before, after))
    losses = [point.loss for point in after.run if point.epoch >= before.epoch]
    if any(later > earlier + RISE for earlier, later in itertools.pairwise(losses)):
        when = "rose" if losses[-1] > losses[0] else "rose on the way"
        cause = "a step is too large and jumps over the valley"
        if in_batches:
            cause = "each step follows only a few rows, and a large one overshoots"
        notes.append(f"The loss {when}, because {cause}. Try a smaller `/lr`.")
    if not after.metrics.errors if data.is_softmax else after.metrics.separates:
        notes.append(
            "Every training point is on its own side. Larger weights now always lower the loss, "
            "so they grow without end: there is no best model to arrive at."
        )
    elif data.is_cloud and data.recipe.source in CURES and set(data.names[1:]) <= {"x", "y"}:
        cure = CURES[data.recipe.source]
        notes.append(f"No straight line can split these classes. Try `/features {cure}`.")
    return lines(*notes)


def _dataset(after: Session) -> str:
    data, recipe = after.data, after.data.recipe
    about = ""
    if recipe.upload is None:
        entry = CATALOGUE[recipe.source]
        credit = f" ({entry.credit})" if entry.credit else ""
        about = f"**{recipe.source}**: {entry.about}{credit}. "
    about += "The weights are kept." if after.weights.any() else "The weights start at 0."
    if data.test:
        about += f" {count(len(data.test.labels), 'row')} are held out to test on."
    return lines(about, _outcome(after) if data.is_softmax else "")


def _terms(action: actions.Features, before: Session, after: Session) -> str:
    data = after.data
    added = [named(term) for term in data.names if term not in before.data.names]
    _, identifiers = usable_terms(action.terms, data.table)
    references = [
        f"{named(column)} = {named(next(iter(levels)))}" for column, levels in data.levels.items()
    ]
    missing = before.metrics.rows - after.metrics.rows
    notes = []
    if added:
        notes.append(f"New, at weight 0 until you `/train` or `/fit`: {listed(added, 6)}.")
    if references:
        notes.append(f"Other levels are compared with {listed(references, 4)}.")
    if identifiers:
        left_out = escape(listed(identifiers, 4))
        notes.append(f"Left out, as text that differs in every row: {left_out}.")
    if missing > 0:
        notes.append(f"Missing cells cost {count(missing, 'more training row')}.")
    return lines(*notes)


def _outcome(session: Session) -> str:
    data = session.data
    if not data.is_softmax:
        return f"Modelling **{named(data.classes[1])}** against {named(data.classes[0])}."
    return (
        f"With {len(data.classes)} classes this is softmax. For one class against the rest, "
        f"use /target positive:{escape(data.outcomes[-1])}"
    )
