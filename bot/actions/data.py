"""The actions that change what a model learns from."""

from dataclasses import replace

from bot.actions.action import HOLDOUT, SEED, SHARE, Action
from bot.actions.fitting import ExactFit
from bot.wording import data_notes
from bot.workers.costs import Size
from bot.workers.queue import Cost
from engine import edits
from engine.catalogue import CATALOGUE
from engine.errors import Refusal, fold, pick
from engine.learning import FitOptions
from engine.recipe import Recipe
from engine.session import Session

CURRENT_DATA = "current"


class DataChange(Action, frozen=True):
    """An action that may move rows into the test set. A fit that has seen them is done again."""

    by_hand = False

    def edit(self, session: Session) -> Session:
        raise NotImplementedError

    def apply(self, session: Session) -> Session:
        edited = self.edit(session)
        if session.learning.fit and session.would_leak_into(edited.data):
            return fit_again(edited, session.learning.fit)
        return edited

    def cost(self, size: Size) -> Cost:
        return size.to_fit()


class LoadDataset(DataChange, frozen=True):
    command = "dataset"
    name: str
    holdout: float | None = None
    exclude: str | None = None
    where: str | None = None
    test: str | None = None

    def __post_init__(self) -> None:
        HOLDOUT.check("holdout", self.holdout)

    def built_in(self, recipe: Recipe) -> str | None:
        """Return the dataset to load, or None to stay on the data at hand."""
        if recipe.upload is not None and fold(self.name) == fold(recipe.source):
            return None
        name = pick("dataset", self.name, [*CATALOGUE, CURRENT_DATA])
        return None if name == CURRENT_DATA else name

    def edit(self, session: Session) -> Session:
        options = edits.RowOptions(self.holdout, self.exclude, self.where, self.test)
        if name := self.built_in(session.data.recipe):
            return edits.with_dataset(session, name, options)
        return edits.with_rows(session, options)

    def note(self, before: Session, after: Session) -> str:
        return data_notes.dataset_note(self.built_in(before.data.recipe) is None, before, after)


class Noise(DataChange, frozen=True):
    command = "noise"
    value: float

    def __post_init__(self) -> None:
        SHARE.check("The noise", self.value)

    def edit(self, session: Session) -> Session:
        recipe = session.data.recipe
        if not session.data.is_cloud:
            raise Refusal(
                f"Noise does not apply to {recipe.source}, whose rows are fixed. "
                "It scatters the point clouds, such as /dataset name:overlap."
            )
        return edits.with_recipe(session, replace(recipe, noise=float(self.value)))

    def note(self, before: Session, after: Session) -> str:
        return data_notes.redraw_note(self.command, self.value, before, after)


class Seed(DataChange, frozen=True):
    command = "seed"
    value: int

    def __post_init__(self) -> None:
        SEED.check("The seed", self.value)

    def edit(self, session: Session) -> Session:
        return edits.with_seed(session, self.value)

    def note(self, before: Session, after: Session) -> str:
        return data_notes.redraw_note(self.command, self.value, before, after)


class Features(DataChange, frozen=True):
    command = "features"
    terms: str | None = None
    reference: str | None = None
    scale: bool | None = None

    def edit(self, session: Session) -> Session:
        return edits.with_terms(session, self.terms, self.reference, self.scale)

    def cost(self, size: Size) -> Cost:
        return Cost(size.to_fit().seconds, size.at_most().to_look().memory)

    def note(self, before: Session, after: Session) -> str:
        return data_notes.features_note(self.terms, before, after)


class Target(Action, frozen=True):
    command, by_hand, reports_fit = "target", False, True
    column: str | None = None
    positive: str | None = None

    def apply(self, session: Session) -> Session:
        edited = edits.with_target(session, self.column, self.positive)
        old, new = session.data, edited.data
        is_swap = new.recipe.target == old.recipe.target and new.classes[::-1] == old.classes
        if is_swap and session.fit and session.learning.fit:
            return fit_again(edited, session.learning.fit)
        return edited

    def cost(self, size: Size) -> Cost:
        return size.to_fit()

    def note(self, before: Session, after: Session) -> str:
        return data_notes.target_note(before, after)


def fit_again(session: Session, options: FitOptions) -> Session:
    """Fit with the options that still apply. If no fit can be had, the session stays as it is."""
    try:
        return ExactFit.as_before(options, session.data).apply(session)
    except Refusal:
        return session
