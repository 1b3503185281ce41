"""Each answer is worked out again here, from the question's own words and plain numpy."""

import math
import re
from collections import Counter, defaultdict

import msgspec
import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import mannwhitneyu

from bot.actions import play
from bot.actions.training import Train
from bot.cogs.quiz.question import ROUND_LENGTH, Question
from bot.cogs.quiz.topics import KINDS
from bot.cogs.quiz.writing import TEXTS, TOPICS, generate, own_question
from engine.errors import Refusal
from engine.session import Session

SEEDS = 10
NUMBER = r"(−?\d[\d,]*(?:\.\d+)?)"


def read(pattern, text):
    """Return the number that stands at # in the pattern."""
    found = re.search(pattern.replace("#", NUMBER), text)[1]
    return float(found.replace("−", "-").replace(",", ""))


class Run:
    """A question's model before (0) and after (1) its experiment."""

    def __init__(self, question, session):
        self.text, self.choices = question.text, [choice.text for choice in question.choices]
        self.before = session
        self.after = play(session, question.experiment) if question.experiment else session
        self.X, self.y = session.data.train.design, session.data.train.labels
        self.w = [session.weights, self.after.weights]
        self.z = [self.X @ w for w in self.w]
        self.t = [session.threshold, self.after.threshold]
        self.said = [(expit(z) >= t) & (t < 1) for z, t in zip(self.z, self.t, strict=True)]
        self.fp = [(said & (self.y == 0)).sum() for said in self.said]
        self.fn = [(~said & (self.y == 1)).sum() for said in self.said]
        self.accuracy = [(said == self.y).mean() for said in self.said]
        self.loss = [np.mean(np.logaddexp(0, z) - self.y * z) for z in self.z]

    def auc(self):
        return [mannwhitneyu(z[self.y == 1], z[self.y == 0]).statistic for z in self.z]

    def case(self):
        """Find the row or the point that the text names, and return its z before and after."""
        data = self.before.data
        if row := re.search(r"row (\d+)", self.text):
            design = self.X[data.train.rows.tolist().index(int(row[1]) - 1)]
        else:
            values = re.findall(f" = {NUMBER}", self.text.split("the point at ")[1])
            numbers = [float(value.replace("−", "-").rstrip(",")) for value in values]
            design = data.design_of(tuple(zip(data.columns, numbers, strict=False)))[0]
        return [design @ w for w in self.w]

    def nearest(self, value, within=0.0051):
        """Return the only choice whose number is this value."""
        (choice,) = [c for c in self.choices if abs(read("#", c) - value) <= within]
        return choice


def trend(old, new, up="It rises", down="It falls"):
    return "It stays the same" if math.isclose(old, new) else up if new > old else down


def trade_off(run):
    fp, fn = (trend(*counts, "more", "fewer") for counts in (run.fp, run.fn))
    return f"{fp.capitalize()} false positives, {fn} false negatives"


def verdict(run):
    old, new = expit(run.case())
    assert old == new
    flips = (old >= run.t[0]) != (new >= run.t[1])
    return "p stays, and " + ("the verdict flips" if flips else "so does the verdict")


def double(run):
    np.testing.assert_allclose(run.z[1], 2 * run.z[0], atol=0.01)
    assert (run.said[0] == run.said[1]).all()
    return "The same verdicts"


def slide(run):
    assert np.ptp(run.z[1] - run.z[0]) < 1e-9
    side = trend(*(said.sum() for said in run.said), "grows", "shrinks")
    (choice,) = [choice for choice in run.choices if choice.endswith(side)]
    return choice


def separated(run):
    assert run.accuracy == [1, 1]
    later = run.after.trained(200).weights
    assert np.linalg.norm(run.w[0]) < np.linalg.norm(run.w[1]) < np.linalg.norm(later)
    return "They keep growing"


def losses(run, epochs):
    scores = run.before.descent(epochs) @ run.X.T
    return np.mean(np.logaddexp(0, scores) - run.y * scores, axis=1)


def long_run(run):
    path = losses(run, 400)
    assert (np.diff(path) < 1e-9).all() and path[400] > 0.1 and abs(path[400] - path[200]) < 0.03
    return "It falls, then levels off"


def large_rate(run):
    assert set(np.sign(np.diff(losses(run, 20)))) == {-1, 1}
    return "It jumps"


def small_rate(run):
    faster = play(run.before, f"/lr {2 * run.before.learning_rate}", "/train 1").weights
    np.testing.assert_allclose(faster - run.w[0], 2 * (run.w[1] - run.w[0]), atol=1e-12)
    return "Twice as far"


def one_step(run):
    weight, slope, rate = (
        read(rf"{what} is\s+\*\*#", run.text) for what in ("", "gradient", "rate")
    )
    assert weight - rate * slope == pytest.approx(run.w[1][1], abs=0.02)
    return run.nearest(run.w[1][1])


def best_line(run):
    lines = np.random.default_rng(0).normal(size=(3, 3000))
    return run.nearest(100 * ((run.X @ lines >= 0) == run.y[:, None]).mean(axis=0).max(), 8)


def product_weight(run):
    assert run.w[1][3] > np.abs(run.w[1][:3]).max()
    return "A large positive weight on x·y"


def multiplied(run):
    old, new = run.case()
    assert math.exp(new - old) == pytest.approx(read("odds by #", run.text), rel=1e-3)
    return run.nearest(expit(new))


def odds_ratio(run):
    weight, ratio = read(r"is \*\*#", run.text), read(r"power is \*\*#", run.text)
    assert np.isclose(run.w[0][1:], weight, rtol=0.01).any()
    assert ratio == pytest.approx(math.exp(weight), rel=0.02)
    return "Its odds are"


# A phrase of each kind of question, and how the right choice starts.
SOLVERS = {
    "and the false negatives": trade_off,
    "number of false positives": lambda r: trend(*r.fp),
    "What happens to the **log-loss**": lambda r: trend(*r.loss),
    "What happens to the AUC": lambda r: trend(*r.auc()),
    "What is z on the new": lambda r: r.nearest(math.log(r.t[1] / (1 - r.t[1]))),
    "and to its verdict": verdict,
    "double every weight": double,
    "flip the sign": lambda r: r.nearest(100 * r.accuracy[1], 0.11),
    "every weight to 0": lambda r: r.nearest(expit(r.z[1]).max()),
    "What happens to this p": lambda r: trend(*r.case()),
    "number of rows that are called": lambda r: trend(*(said.sum() for said in r.said)),
    "decision boundary do": slide,
    "S-curve do": lambda r: trend(*(-b / w for b, w in r.w), "It slides right", "It slides left"),
    "What happens to the **AUC**": lambda r: trend(*r.auc()),
    "What is its p now": lambda r: r.nearest(expit(r.case()[1])),
    "What happens to the bias": lambda r: trend(r.w[0][0], r.w[1][0]),
    "What is that weight after": one_step,
    "keep on training": separated,
    "What does the **log-loss** do": long_run,
    "the largest allowed": large_rate,
    "twice that rate": small_rate,
    "Where does the **accuracy** end": lambda r: r.nearest(100 * r.accuracy[1], 8),
    "Near which number": lambda r: r.nearest(r.loss[1], 0.011),
    "one straight line": best_line,
    "Besides x and y": lambda r: r.nearest(100 * r.accuracy[1], 8),
    "come to rely on": product_weight,
    "What are the **odds**": lambda r: r.nearest(math.exp(r.case()[0])),
    "What is its **probability**": lambda r: r.nearest(expit(r.case()[0])),
    "multiply the odds by": multiplied,
    "Compare two rows": odds_ratio,
    "What **odds** of": lambda r: r.nearest(math.exp(r.case()[0])),
    "What is the **score z**": lambda r: r.nearest(r.case()[0]),
}


def phrase_of(question):
    (phrase,) = [phrase for phrase in SOLVERS if phrase in question.text]
    return phrase


@pytest.fixture(scope="module")
def asked(states):
    """(the state's name, the question, the session that it is about), many times over."""
    return [
        (name, *generate(topic, session, SEEDS * place + seed, asked=()))
        for place, (name, session) in enumerate(states.items())
        for topic in TOPICS
        for seed in range(SEEDS)
    ]


def test_every_answer_is_right(asked):
    for name, question, session in asked:
        expected = SOLVERS[phrase_of(question)](Run(question, session))
        right = [i for i, choice in enumerate(question.choices) if choice.text.startswith(expected)]
        assert right == [question.answer], (name, question)


def test_every_kind_is_asked_and_each_topic_has_three_on_a_new_model(asked):
    assert {phrase_of(question) for _, question, _ in asked} == set(SOLVERS)
    for topic in TOPICS:
        assert {kind.__name__ for kind in KINDS[topic]} == set(TEXTS[topic].kinds)
        assert len({phrase_of(generate(topic, Session.new(), s, ())[0]) for s in range(20)}) >= 3


def test_questions_fit_a_message_and_can_be_stored(asked, is_inert):
    for _, question, _ in asked:
        texts, feedback = zip(*((c.text, c.feedback) for c in question.choices), strict=True)
        assert 3 <= len(set(texts)) == len(set(filter(None, feedback))) == len(texts) <= 5
        assert len(question.text + "".join(texts)) < 900
        assert 0 < len(question.explanation) < 500
        assert is_inert(" ".join([question.text, *texts, *feedback, question.explanation]))
        assert msgspec.json.decode(msgspec.json.encode(question), type=Question) == question


def test_a_question_says_when_it_is_about_another_model(asked, states):
    for name, question, session in asked:
        # The question may have marked its own query point.
        kept = ("data", "weights", "threshold", "learning_rate", "run")
        same = all(getattr(session, part) is getattr(states[name], part) for part in kept)
        assert same != question.text.startswith("-# About a")
        if name in ("softmax", "digits", "huge upload"):
            assert "a model of its own" in question.text
        if name == "new" or (name in ("hours", "awkward upload") and question.topic != "xor"):
            assert "a model of its own" not in question.text


def test_a_round_repeats_no_kind_of_question_and_every_answer_in_it_is_right(states):
    for seed, session in enumerate(states.values()):
        for topic in [*TOPICS, None]:
            kinds, phrases = [], set()
            for _ in range(ROUND_LENGTH):
                question, about = generate(topic, session, seed, kinds)
                expected = SOLVERS[phrase_of(question)](Run(question, about))
                assert question.choices[question.answer].text.startswith(expected)
                kinds.append(question.kind)
                phrases.add(phrase_of(question))
            assert len(phrases) == ROUND_LENGTH


# Every class knows weights, the bias, the score, the sigmoid, p, the boundary and accuracy.
TERMS = {
    "threshold|false positive|false negative": {"threshold"},
    r"log-loss|\bloss|epoch|\btrain": {"training", "xor"},
    "gradient|learning rate": {"training"},
    "odds|logit": {"odds"},
    "AUC|ROC|precision|recall|overfit|penalt|L2|holdout|held-out|likelihood|interval": set(),
}


def test_a_class_question_uses_no_term_beyond_its_topic(states):
    seen = set()
    for place, session in enumerate(states.values()):
        for topic in TOPICS:
            for seed in range(4):
                question, _ = generate(topic, session, 4 * place + seed)
                said = [question.text, question.explanation, *(c.text for c in question.choices)]
                foreign = "|".join(terms for terms, topics in TERMS.items() if topic not in topics)
                assert not re.search(foreign, " ".join(said).replace("{loss}", "")), question
                seen.add(question.kind)
    kinds = [(f"{t}/{name}", kind) for t in TOPICS for name, kind in TEXTS[t].kinds.items()]
    assert seen == {name for name, kind in kinds if not kind.practice_only}


def test_a_question_and_its_answer_each_fit_a_phone(asked):
    for _, question, _ in asked:
        texts = [choice.text for choice in question.choices]
        assert len(re.findall(r"\S*\w\S*", " ".join([question.text, *texts]))) <= 75, question
        assert len(re.findall(r"\S*\w\S*", question.explanation)) <= 60, question


def test_the_right_choice_has_no_favourite_place(asked):
    places = defaultdict(Counter)
    for _, question, _ in asked:
        places[len(question.choices)][question.answer] += 1
    for choices, counts in places.items():
        assert min(counts[place] for place in range(choices)) > 0.7 * counts.total() / choices


def test_the_seed_fixes_the_question_and_picks_a_topic_if_none_is_given():
    questions = [generate(None, Session.new(), seed)[0] for seed in range(30)]
    assert questions[:5] == [generate(None, Session.new(), seed)[0] for seed in range(5)]
    assert {question.topic for question in questions} == set(TOPICS)


def test_an_unknown_topic_names_the_nearest():
    with pytest.raises(Refusal, match="Did you mean “odds”"):
        generate("odd", Session.new(), 0)


def test_a_teachers_question_is_escaped_and_its_experiment_tidied(is_inert):
    question = own_question("@everyone __why__?", " a | @here |", " b", "train  5", Session.new())
    assert (len(question.choices), question.answer) == (2, 1)
    assert question.experiment == str(Train(5))
    assert is_inert(question.text + question.choices[1].text)


def test_a_question_with_no_answer_is_a_poll():
    question = own_question("Pace?", "slower|faster", None, None, Session.new())
    assert (question.answer, question.experiment) == (None, "")


@pytest.mark.parametrize(
    ("text", "choices", "answer", "experiment", "cause"),
    [
        (" ", "a|b", None, None, "Write the question"),
        ("Why?", "a, b", None, None, "2 to 5 choices"),
        ("Why?", "a|b|c|d|e|f", None, None, "2 to 5 choices"),
        ("Why?", "yes|Yes ", None, None, "the same"),
        ("*" * 449, "a|b", None, None, "too long"),
        ("Why?", "a|b", "C", None, "A or B"),
        ("Why?", "a|b", "AB", None, "A or B"),
        ("Why?", "a|b", "A", "/forget", "no model command"),
        ("Why?", "a|b", "A", "/train 900", "from 1 to 200"),
        ("Why?", "a|b", "A", "/features height", "no column"),
        ("Why?", "a|b", "A", "/show roc", "changes nothing"),
        ("Why?", "a|b", "A", "/features " + "x, " * 200, "too long"),
    ],
)
def test_a_faulty_question_is_refused(text, choices, answer, experiment, cause):
    with pytest.raises(Refusal, match=cause):
        own_question(text, choices, answer, experiment, Session.new())


def test_a_weight_on_z_scores_is_never_quoted_as_a_plain_one(states):
    weights = re.compile(r"\{(after\.)?(w1|b|weight|step_w1|largest_weight|slow)\}")
    for kind in (kind for topic in TEXTS.values() for kind in topic.kinds.values()):
        text = kind.ask + kind.explanation
        assert not weights.search(text) or re.search(r"\{(on_z_scores|equation)\}", text), text
    for name, is_scaled in [("cancer", True), ("hours", False)]:
        asked = [generate("bias", states[name], seed)[0].text for seed in range(SEEDS)]
        quoting = [text for text in asked if "bias** from" in text]
        assert quoting and all(("on z-scores" in text) == is_scaled for text in quoting)
