"""What a command did, and why, wherever its result could look like a bug."""

import itertools

from bot import actions
from bot.replies import data_notes
from bot.replies.equations import query_answer, step_arithmetic
from bot.replies.reply import lines
from bot.wording import count, equals_probability, exact, named
from engine.model import predict, sigmoid
from engine.session import Session

RISE = 1e-9  # a smaller one is rounding
CURES = {"xor": "x*y", "rings": "x, y, x^2, y^2"}


def explain(action: actions.Action | None, before: Session, after: Session) -> str:
    match action:
        case actions.Train():
            return _training(action, before, after)
        case actions.Probability():
            return query_answer(after)
        case actions.Predict():
            return query_answer(after, solved=action.probability is not None)
        case actions.Threshold():
            return _threshold(before, after)
        case actions.LearningRate():
            return (
                f"Learning rate {exact(before.learning_rate)} → **{exact(after.learning_rate)}**. "
                "It sets the size of each step, so nothing moves until you `/train`."
            )
        case actions.Surface():
            return f"The 3-D surface is **{'on' if after.surface else 'off'}**."
        case actions.Seed() | actions.Noise():
            return data_notes.redraw_note(action, before, after)
        case actions.LoadDataset():
            return data_notes.dataset_note(action, before, after)
        case actions.Features():
            return data_notes.features_note(action, before, after)
        case actions.Target():
            return data_notes.target_note(before, after)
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
        notes.append(_separation(after))
    elif data.is_cloud and data.recipe.source in CURES and set(data.names[1:]) <= {"x", "y"}:
        cure = CURES[data.recipe.source]
        notes.append(f"No straight line can split these classes. Try `/features {cure}`.")
    return lines(*notes)


def _threshold(before: Session, after: Session) -> str:
    change = (
        f"Threshold {exact(before.threshold)} → **{exact(after.threshold)}**. It changes "
        "the verdicts, not the probabilities, so the log-loss stays the same."
    )
    if not after.query:
        return change
    scores = after.scores_at(after.query)
    old, new = (int(predict(scores, session.threshold)[0]) for session in (before, after))
    return (
        f"{change}\nThe query point, at p {equals_probability(float(sigmoid(scores[0])))}, is "
        f"{'still' if old == new else 'now'} predicted **{named(after.data.classes[new])}**."
    )


def _separation(session: Session) -> str:
    sides = "Every training point is on its own side."
    if errors := session.metrics.errors:
        sides = (
            f"Threshold {exact(session.threshold)} makes {count(errors, 'error')}, "
            "but 0.5 would make none."
        )
    return (
        f"{sides} Larger weights now always lower the loss, "
        "so they grow without end: there is no best model to arrive at."
    )
