import math

import pytest

from bot.actions import parse_command, play
from bot.actions.action import COMMANDS
from bot.actions.data import LoadDataset, Noise, Seed
from bot.actions.dials import Bias, Probability, Threshold, Weights
from bot.actions.fitting import ExactFit, Predict
from bot.actions.training import LearningRate, Train
from engine.errors import Refusal
from engine.session import Session

LINES = [
    "/weights w1:2 w2:-1",
    "/bias value:-0.25",
    "/threshold value:1",
    "/train epochs:50 batch:8 animate:True",
    "/lr value:0.01",
    "/probability x:0.5 y:-2",
    "/surface visible:False",
    "/dataset name:xor holdout:0.2 exclude:3, 7-9",
    "/noise value:0",
    "/seed value:99",
    "/features terms:x*y, x:y^2 scale:True",
    "/target positive:Gentoo",
    "/fit l2:0.5 per:gre=100, gpa=0.5",
    "/reset",
    "/predict values:hours=3, program=B",
    "/show view:roc page:2",
]


def after(*lines):
    return play(Session.new(), *lines)


def test_every_command_is_written_as_it_is_read():
    assert [str(parse_command(line)) for line in LINES] == LINES
    assert {parse_command(line).command for line in LINES} == set(COMMANDS)


@pytest.mark.parametrize(
    ("make", "low", "high"),
    [
        (Weights, -5, 5),
        (lambda value: Weights(0, value), -5, 5),
        (Bias, -5, 5),
        (Threshold, 0, 1),
        (Train, 1, 200),
        (lambda value: Train(1, value), 1, 1_000_000),
        (LearningRate, 0.01, 3),
        (lambda value: Probability(value, 0), -2, 2),
        (lambda value: Probability(0, value), -2, 2),
        (lambda value: LoadDataset("xor", value), 0, 0.5),
        (Noise, 0, 1),
        (Seed, 1, 99),
        (ExactFit, 0, 1_000_000),
        (lambda value: Predict(probability=value), 0, 1),
    ],
)
def test_both_ends_of_a_range_are_legal_and_nothing_beyond(make, low, high):
    assert make(low) != make(high)
    for value in (low - 0.001, high + 0.001, math.nan, math.inf, ""):
        with pytest.raises(Refusal, match=f"from {low} to {high}".replace("-", "−")):
            make(value)


def test_weights_and_bias_set_only_what_they_name():
    assert after("/weights 2").weights.tolist() == [0.9, 2, 1.5]
    assert after("/weights 2 0", "/bias -1").weights.tolist() == [-1, 2, 0]


@pytest.mark.parametrize(
    ("line", "epoch"),
    [
        ("/weights 1", 0),
        ("/bias 1", 0),
        ("/threshold 0.9", 5),
        ("/lr 1", 5),
        ("/surface", 5),
        ("/probability 0 0", 5),
        ("/show loss", 5),
        ("/train 2", 7),
    ],
)
def test_which_commands_start_a_new_run(line, epoch):
    assert after("/train 5", line).epoch == epoch


def test_the_threshold_changes_verdicts_but_not_the_loss_or_the_auc():
    old, new = Session.new().metrics, after("/threshold 0.8").metrics
    assert (new.log_loss, new.auc) == (old.log_loss, old.auc)
    assert new.confusion != old.confusion


def test_the_surface_toggles_unless_told():
    assert after("/surface").surface
    assert not after("/surface", "/surface").surface
    assert after("/surface", "/surface visible:true").surface


def test_a_fit_lasts_only_as_long_as_its_weights_and_data():
    fitted = after("/dataset hours", "/fit")
    assert play(fitted, "/threshold 0.3", "/predict 3").fit == fitted.fit is not None
    for line in ("/bias 0", "/train 1", "/dataset hours exclude:1", "/features hours, hours^2"):
        assert play(fitted, line).fit is None


def test_reset_forgets_everything():
    session, new = after("/lr 2", "/surface", "/dataset hours", "/train 3", "/reset"), Session.new()
    assert (session.data.recipe, session.weights.tolist()) == (new.data.recipe, [0.9, -0.5, 1.5])
    assert (session.learning_rate, session.surface, session.epoch) == (0.5, False, 0)


def test_a_challenge_forbids_training_fitting_and_other_data():
    forbidden = {name for name, action in COMMANDS.items() if not getattr(action, "by_hand", True)}
    assert forbidden >= {"train", "fit", "dataset", "noise", "seed", "features", "target"}
    assert not forbidden & {"weights", "bias"}


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        ("xor", "/trian 5", "Did you mean “train”"),
        ("xor", "/train", "epochs"),
        ("xor", "/train 2.5", "cannot take"),
        ("xor", "/bias high", "cannot take"),
        ("xor", "/bias 9", "from −5 to 5"),
        ("xor", "/bias 1 2", "one value too many"),
        ("xor", "/dataset xro", "Did you mean “xor”"),
        ("xor", "/features z", "no column “z”"),
        ("xor", "/features x+y", "joined by commas"),
        ("xor", "/features x*", "column on each side"),
        ("xor", "/features x^13", "from 1 to 12"),
        ("xor", "/features ,", "at least one term"),
        ("xor", "/features x*y*x^2*y^2*x^3*y^3*x^4", "at most 100 terms"),
        ("hours", "/weights 1 1", "Leave w2 out"),
        ("hours", "/probability 0 0", "/predict values:hours=0.5"),
        ("hours", "/surface", "two numeric columns"),
        ("hours", "/noise 0.5", "does not apply to hours"),
        ("hours", "/predict", "either values"),
        ("hours", "/predict 3 probability:0.5", "either values"),
        ("penguins", "/weights 1", "/target positive:Gentoo"),
        ("penguins", "/bias 1", "needs two classes"),
        ("penguins", "/threshold 0.3", "needs two classes"),
        ("penguins", "/surface", "needs two classes"),
    ],
)
def test_refusals_name_the_cause(data, line, cause):
    with pytest.raises(Refusal, match=cause):
        after(f"/dataset {data}", line)
