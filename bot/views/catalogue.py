"""Every view that /show offers, pictures and text alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.views.checks import checks_picture
from bot.views.coefficients import coefficients_picture
from bot.views.compare import compare_picture
from bot.views.effects import effects_picture, has_a_column
from bot.views.epochs import epochs_picture
from bot.views.landscape import landscape_picture
from bot.views.linear import linear_picture
from bot.views.listings import Listing, Look, data_listing, history_listing
from bot.views.loss import loss_picture
from bot.views.model import model_picture
from bot.views.picture import Picture
from bot.views.quality import calibration_picture, confusion_picture
from bot.views.recent import drawn_once
from bot.views.sigmoid import sigmoid_picture
from bot.views.summary import summary_picture
from bot.views.thresholds import precision_recall_picture, roc_picture
from bot.workers.costs import Size
from bot.workers.queue import Cost
from engine.errors import Refusal
from engine.exact.rivals import NO_RIVAL
from engine.session import MOST_WEIGHTS_RECORDED, Session

Need = Callable[[Session], None]  # refuses, at once, a model that a view does not suit


def two_classes(subject: str) -> Need:
    return lambda session: session.data.require_two_classes(subject)


def fitted(subject: str) -> Need:
    def need(session: Session) -> None:
        if session.fit is None:
            raise Refusal(f"{subject} needs an exact fit, and these weights are not one. Run /fit.")

    return need


def ever_fitted(session: Session) -> None:
    if not (session.fit or session.past_fits):
        raise Refusal(NO_RIVAL)


def small_model(session: Session) -> None:
    data = session.data
    if len(data.columns) > 2 or data.levels or session.weights.size > MOST_WEIGHTS_RECORDED:
        raise Refusal(
            "The epochs view stacks a small model of one or two numeric columns. "
            "Try /dataset name:hours, or /show view:loss for this model."
        )


@dataclass(frozen=True)
class View:
    about: str  # short enough for a menu
    draw: Callable[[Session], Picture] = model_picture
    needs: Sequence[Need] = ()
    listing: Callable[[Look], Listing] | None = None  # a view in words, in place of the picture
    shows_answer: bool = False  # it gives the best weights away
    refits: float = 0  # how many whole fits its work comes to
    needs_past: bool = False  # it draws on `Session.past_fits`

    def cost(self, size: Size, past_weights: int = 0) -> Cost:
        """`past_weights` is the size of the largest earlier fit that the view may make again."""
        largest = size._replace(weights=max(size.weights, past_weights))
        return largest.to_refit(self.refits) if self.refits else size.to_look()

    def suits(self, session: Session) -> bool:
        try:
            self._check(session)
        except Refusal:
            return False
        return True

    def picture(self, session: Session) -> Picture:
        self._check(session)
        return drawn_once(self.draw, session) if self.refits else self.draw(session)

    def _check(self, session: Session) -> None:
        for need in self.needs:
            need(session)


VIEWS = {
    "model": View("The data and what the model predicts", model_picture),
    "loss": View("How the log-loss changed with each epoch", loss_picture),
    "landscape": View(
        "The path of descent on a map of the loss",
        landscape_picture,
        [two_classes("The landscape")],
        shows_answer=True,
    ),
    "epochs": View(
        "The model at each epoch, stacked in 3-D",
        epochs_picture,
        [two_classes("The epochs view"), small_model],
        shows_answer=True,
    ),
    "sigmoid": View("From a score z to odds and a probability", sigmoid_picture),
    "linear": View(
        "Least squares beside the logistic model",
        linear_picture,
        [two_classes("The comparison with least squares")],
        shows_answer=True,
    ),
    "confusion": View("Right and wrong predictions, class by class", confusion_picture),
    "roc": View(
        "Finds against false alarms, at every threshold",
        roc_picture,
        [two_classes("The ROC curve")],
    ),
    "precision-recall": View(
        "Precision against recall, at every threshold",
        precision_recall_picture,
        [two_classes("The precision-recall curve")],
    ),
    "calibration": View(
        "Whether the probabilities come true", calibration_picture, [two_classes("Calibration")]
    ),
    "coefficients": View("Each term's weight, or its odds ratio after /fit", coefficients_picture),
    "checks": View(
        "Whether the fit can be trusted, and what to do next",
        checks_picture,
        [fitted("Checking")],
        refits=6,
    ),
    "compare": View(
        "Your last few fits side by side",
        compare_picture,
        [ever_fitted],
        refits=12,
        needs_past=True,
    ),
    "summary": View(
        "Each column by outcome, with its crude odds ratio",
        summary_picture,
        shows_answer=True,
        refits=1,
    ),
    "effects": View(
        "How the probability moves with a column",
        effects_picture,
        [fitted("The effects view"), has_a_column],
    ),
    "data": View("Every row, with its p and whether it is right", listing=data_listing),
    "history": View("Who changed what", listing=history_listing),
}
