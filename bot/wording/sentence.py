"""What a student can paste into a write-up: odds, unit, n, adjustment, and association only."""

from itertools import groupby

from bot.wording import bracketed, count, exact
from bot.wording.fit_numbers import (
    SIGNIFICANT,
    chi_squared,
    name_of_test,
    p_value,
    whole_model_test,
)
from bot.wording.ratios import cell, interval, odds_ratio, place, rise, step_size
from bot.wording.report_names import as_entered, said_once, whole_name, with_whole_name
from engine.dataset import Dataset
from engine.errors import all_of, listed
from engine.exact.comparisons import Pair, Shape
from engine.exact.conclusions import terms_about
from engine.exact.contrast import Contrast, Effect, Results
from engine.exact.inference import Estimate, kept_features, summarise
from engine.exact.result import Fit, TermTest
from engine.exact.surfaces import degree, is_about_a_surface
from engine.terms import Term, term_name

DEEDS = {"pass": "passing", "fail": "failing"}  # the built-in outcomes that are done, not had


def sentence(results: Results) -> str:
    """Say in plain text what the fit found about one column."""
    data, fit, about = results.session.data, results.fit, results.about
    if not fit.converged:
        return "The fit did not converge, so it has no result to report."
    if about is None:
        return "No term varies, so the model gives every row the same probabilities."
    is_surface = is_about_a_surface(results.session)
    parts = _surface(results) if is_surface else _about_one_column(results, about)
    text = " ".join(f"{part[0].upper()}{part[1:]}." for part in parts if part)
    return said_once(text, data.table.names)


def _about_one_column(results: Results, about: Effect) -> list[str]:
    data, fit, tests = results.session.data, results.fit, _tests_of(results, about)
    parts = [*_claims(data, about), _unknown(data, about)]
    disagree = _tests_disagree(about, list(tests.values()))
    if about.partners or about.form in ("category", "power") or disagree:
        parts += [_test(data, fit, term, test) for term, test in tests.items()]
    verdict = _verdict(about, fit, disagree)
    if _differ_among_themselves(results, about):
        reference = cell(data, about.column, about.contrasts[0].pair.start, whole_name)
        verdict = f"so the levels differ, though each comparison with {reference} is inconclusive"
    return [*parts, verdict, _model(results, about)]


def _tests_of(results: Results, about: Effect) -> dict[Term, TermTest]:
    known = {test.term: test for test in results.fit.term_tests}
    terms = terms_about(results.session.data, about.column)
    return {term: known[term_name(term)] for term in terms if term_name(term) in known}


def _differ_among_themselves(results: Results, about: Effect) -> bool:
    """A reference that is small, or in the middle, can hide that the other levels are far apart."""
    return (
        about.form == "category"
        and not about.partners
        and len(results.session.data.levels[about.column]) > 2
        and {contrast.change.includes_one for contrast in about.contrasts} == {True}
        and any(test.p_value < SIGNIFICANT for test in _tests_of(results, about).values())
    )


def reference_hint(results: Results) -> str:
    """Offer the level at one end as the reference, if the present one hides the differences."""
    data, about = results.session.data, results.about
    if about is None or not _differ_among_themselves(results, about):
        return ""
    farthest = max(about.contrasts, key=lambda contrast: abs(contrast.change.log_ratio))
    level = data.table[about.column].label(farthest.pair.end)
    return (
        "To see which levels differ, compare with another: "
        f"/features reference:{data.table.short_name(about.column)}={level}"
    )


def _surface(results: Results) -> list[str]:
    session, fit = results.session, results.fit
    data, summary = session.data, summarise(session.data, fit)
    outcome = "each class" if data.is_softmax else outcome_in_words(data, data.classes[1])
    columns = [as_entered(data, column) for column in data.columns]
    parts = [
        f"the log-odds of {outcome} were fitted as a polynomial of degree {degree(session)} in "
        f"{all_of(columns)} ({count(len(kept_features(session)), 'term')}, {_method(data, fit)})"
    ]
    if figures := whole_model_test(summary):
        parts.append(f"the {name_of_test(fit)} of the whole model gave {figures}")
    return [*parts, "its shape is shown by the decision boundary, not by one odds ratio"]


def outcome_in_words(data: Dataset, label: str) -> str:
    """A file's own label, such as "yes", means nothing without its column."""
    if data.target_condition:
        return whole_name(label)
    if data.recipe.upload is not None:
        is_bare = data.table[data.recipe.target].is_text
        return (
            f"{whole_name(data.recipe.target)} = {whole_name(label)}"
            if is_bare
            else whole_name(label)
        )
    if label.startswith(f"{data.recipe.target}="):
        return label
    return DEEDS.get(label) or f"being {label}".replace("being not ", "not being ")


def _claims(data: Dataset, effect: Effect) -> list[str]:
    if not effect.contrasts:
        return []
    if effect.form == "power":
        return _curves(data, effect)
    if len(data.kinds(effect.column)) > 2:
        by_class = groupby(effect.contrasts, lambda contrast: contrast.change.outcome)
        return [_levels(data, list(contrasts)) for _, contrasts in by_class]
    return [_one_change(data, effect)]


def _unknown(data: Dataset, effect: Effect) -> str:
    if not effect.unknown:
        return ""
    subjects = []
    for pair in effect.unknown:
        level = place(data, ((pair.column, pair.end),), whole_name)
        subject = level if effect.form in ("category", "condition") else whole_name(pair.column)
        subjects.append(subject + _stratum(data, pair))
    return f"the data give no finite odds ratio for {listed([*dict.fromkeys(subjects)], 6, 'or')}"


def _one_change(data: Dataset, effect: Effect) -> str:
    """A step in a number, or the one level against the other: in each stratum, for each class."""
    column, pair = whole_name(effect.column), effect.contrasts[0].pair
    if effect.step:
        change = f"each {step_size(effect.step)}-unit increase in {column}"
    elif effect.form == "log":
        change = f"each {rise(pair.end)} {'of' if pair.end == 2 else 'in'} {column}"
    else:
        end = place(data, ((pair.column, pair.end),), whole_name)
        change = f"having {end} rather than {cell(data, pair.column, pair.start, whole_name)}"
    items, outcome = [], None
    for contrast in effect.contrasts:
        text = f"{odds_ratio(contrast.change)} times"
        if contrast.change.outcome != outcome:
            outcome = contrast.change.outcome
            text += f" {_odds_of(data, outcome)}"
        items.append(text + _stratum(data, contrast.pair) + _evidence(contrast.change))
    return f"{change} was associated with {all_of(items)}"


def _levels(data: Dataset, contrasts: list[Contrast]) -> str:
    first = contrasts[0]
    column, reference = first.pair.column, ((first.pair.column, first.pair.start),)
    items = [
        f"{odds_ratio(c.change)} for {cell(data, column, c.pair.end, whole_name)}"
        f"{_stratum(data, c.pair)}{_evidence(c.change)}"
        for c in contrasts
    ]
    return (
        f"compared with {place(data, reference, whole_name)}, "
        f"{_odds_of(data, first.change.outcome, 'odds ratio')} was {all_of(items)}"
    )


def _curves(data: Dataset, effect: Effect) -> list[str]:
    claims = []
    column = whole_name(effect.column)
    by_curve = groupby(effect.contrasts, lambda c: (c.change.outcome, c.pair.stratum))
    for (outcome, stratum), contrasts in by_curve:
        where = f"at {place(data, stratum, whole_name)}, " if stratum else ""
        shape = _shape(column, effect.shapes[outcome, stratum])
        items = [
            f"{odds_ratio(c.change)} as {column} went from {exact(c.pair.start)} to "
            f"{exact(c.pair.end)}{_evidence(c.change)}"
            for c in contrasts
        ]
        claims.append(f"{where}the fitted {_odds_of(data, outcome).removeprefix('the ')} {shape}")
        claims.append(f"the odds ratio was {all_of(items)}")
    return claims


def _shape(column: str, shape: Shape) -> str:
    verbs = ("rose", "fell") if shape.rises_first else ("fell", "rose")
    jumps = ""
    if shape.jumps:
        jumps = f", apart from a jump at {listed(list(map(exact, shape.jumps)), last='and at')}"
    if not shape.turns:
        return f"{verbs[0]} with {column}{jumps or ' over its whole range, along a curve'}"
    first, *later = map(exact, shape.turns)
    legs = [f"{verbs[0]} with {column} until about {first}"]
    legs += [f"{verbs[leg % 2]} until about {turn}" for leg, turn in enumerate(later, start=1)]
    return f"{', '.join(legs)}, and then {verbs[len(legs) % 2]}{jumps}"


def _odds_of(data: Dataset, outcome: str, noun: str = "odds") -> str:
    text = f"the {noun} of {outcome_in_words(data, outcome)}"
    return f"{text} rather than {whole_name(data.classes[0])}" if data.is_softmax else text


def _stratum(data: Dataset, pair: Pair) -> str:
    return f" at {place(data, pair.stratum, whole_name)}" if pair.stratum else ""


def _evidence(change: Estimate) -> str:
    if change.p_value is None:
        return ""
    return f" (95% CI {interval(change)}, {p_value(change.p_value)})"


def _test(data: Dataset, fit: Fit, term: Term, test: TermTest) -> str:
    names = [whole_name(f.column) if f.categorical else with_whole_name(f) for f in term]
    if len(term) > 1:
        names = [bracketed(n) if f.condition else n for n, f in zip(names, term, strict=True)]
    subject, present = "·".join(names), [{*other} for other in data.recipe.terms]
    # Without a's own term, a·b also stands for a itself, and its test is of more than interaction.
    if all({*term} - {factor} in present for factor in term):
        subject = f"the interaction {subject}"
    elif test.df > 1:
        subject += " as a whole"
    figures = chi_squared(test.chi2, test.df, test.p_value)
    return f"the {name_of_test(fit)} of {subject} gave {figures}"


def _tests_disagree(effect: Effect, tests: list[TermTest]) -> bool:
    """Whether the intervals and the likelihood-ratio test differ on there being any link."""
    changes = [contrast.change for contrast in effect.contrasts if contrast.change.log_interval]
    if not (tests and changes):
        return False
    by_intervals = not all(change.includes_one for change in changes)
    by_test = any(test.p_value < SIGNIFICANT for test in tests)
    # There may well be a link, but a plain one. Several conditions each test only their own step.
    if effect.partners or effect.form == "power" or len(tests) > 1:
        return by_test and not by_intervals
    return by_test != by_intervals


def _verdict(effect: Effect, fit: Fit, disagree: bool) -> str:
    """Read an interval that includes 1. It speaks for no link only if all else is in order."""
    including = sum(contrast.change.includes_one for contrast in effect.contrasts)
    if not including:
        return "the two tests disagree, so the evidence is borderline" if disagree else ""
    is_doubtful = disagree or fit.cautions != () or fit.separation != "none"
    if including < len(effect.contrasts):
        return "where an interval includes 1, the result is inconclusive" if is_doubtful else ""
    which = "the interval" if including == 1 else "every interval"
    if is_doubtful or effect.partners or effect.form == "power":  # the parts together may show one
        return f"{which} includes 1, and the result is inconclusive"
    return f"{which} includes 1, so the data are also consistent with no association"


def _model(results: Results, about: Effect) -> str:
    data, fit = results.session.data, results.fit
    details = _method(data, fit)
    if fit.method == "firth" and any(c.change.log_interval for c in about.contrasts):
        details += " with profile intervals"
    others = [
        as_entered(data, name)
        for name in results.columns
        if name not in (about.column, *about.partners)
    ]
    if not others:
        state = "had no other columns" if about.partners else "was unadjusted"
        return f"the model ({details}) {state}"
    return f"the model ({details}) was adjusted for {all_of(others)}"


def _method(data: Dataset, fit: Fit) -> str:
    size = f"n = {len(data.train.rows):,}"
    if data.recipe.where:
        size += f" with {all_of(map(with_whole_name, data.recipe.where))}"
    if fit.method == "firth":
        return f"{size}, Firth’s fit"
    if fit.method == "l2" and not fit.standard_errors:
        return f"{size}, L2 penalty {exact(fit.l2)} on z-scores"
    return size
