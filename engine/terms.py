"""Terms, the things that get a weight, and the small grammar that names them.

terms   = product ("," product)*
product = term ("*" term)*          a*b stands for a, b and a:b
term    = factor (":" factor)*      a:b is a times b, as are a·b and a×b
factor  = number | number power | category | condition | poly
number  = column | "log(" column ")"
power   = "^2" | "²" | ...
category  = "C(" column ")" | column "[" level "]"
condition = column (">" | ">=" | "<" | "<=" | "=" | "!=") value, perhaps in brackets
poly      = "poly(" number ("," number)* "," degree ")"     every product up to that degree

One level, as replies print it, stands for its whole category. Between one-letter names the sign
may be left out, as in xy.
"""

import itertools
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from engine.conditions import SIGN, Condition, not_a_condition, take_condition
from engine.errors import Refusal, fold, pick
from engine.long_names import named_by, spelled_out

MAX_TERMS = 100
MAX_POWER = 12
GRAMMAR_HINT = (
    "Write terms like this, with commas between: a, a*b, a:b, a^2, C(a), log(a), a>0, "
    "poly(a, b, 2)."
)

_TIMES = ":·×⋅"
_POWER = r"(?:(?:\^|\*\*)\s*([0-9]{1,3})|([⁰¹²³⁴-⁹]{1,3}))?"
_SIGN = rf"[,*{_TIMES}]"
_DEGREE = re.compile(rf"(?:degree\s*=\s*)?\b([0-9]{{1,3}})\s*\)\s*(?={_SIGN}|\Z)")


@dataclass(frozen=True)
class Factor:
    """A column as numbers or their logarithms, raised to a power; as categories; or as a test."""

    column: str
    power: int = 1
    categorical: bool = False
    log: bool = False
    condition: Condition | None = None  # 1 where it holds, else 0

    def __str__(self) -> str:
        if self.condition:
            return str(self.condition)
        if self.categorical:
            return f"C({self.column})"
        name = f"log({self.column})" if self.log else self.column
        return name if self.power == 1 else f"{name}^{self.power}"

    @property
    def base(self) -> "Factor":
        """The same factor without its power."""
        return replace(self, power=1)


Term = tuple[Factor, ...]  # its factors, multiplied together


def plain_terms(*columns: str) -> tuple[Term, ...]:
    """Return one term for each column, as it stands."""
    return tuple((Factor(column),) for column in columns)


def term_name(term: Term) -> str:
    return ":".join(map(str, term))


def columns_of(terms: Iterable[Term]) -> list[str]:
    """Return the columns that the terms read, in order of first use."""
    return list(dict.fromkeys(factor.column for term in terms for factor in term))


def too_many_terms(cause: str = "") -> Refusal:
    return Refusal(f"A model can have at most {MAX_TERMS} terms.{cause} Choose fewer.")


def parse_terms(text: str, columns: Sequence[str]) -> tuple[Term, ...]:
    """Read a list of terms such as "x*y, x^2". Repeated terms count once."""
    terms: dict[frozenset[Factor], Term] = {}
    for product in _Reader(text, columns).products():
        if math.prod(1 + len(each) for each in product) - 1 > MAX_TERMS:
            raise too_many_terms(" Every * doubles their number.")
        for size in range(1, len(product) + 1):
            for chosen in itertools.combinations(product, size):
                for term in _crossed(chosen):
                    terms.setdefault(frozenset(term), term)
        if len(terms) > MAX_TERMS:
            raise too_many_terms()
    if not terms:
        raise Refusal(f"Name at least one term. {GRAMMAR_HINT}")
    return tuple(terms.values())


def _crossed(lists: Sequence[list[Term]]) -> list[Term]:
    """Multiply each term of one list by each term of the others."""
    if math.prod(map(len, lists)) > MAX_TERMS:
        raise too_many_terms()
    return [_multiply(itertools.chain(*terms)) for terms in itertools.product(*lists)]


def _multiply(factors: Iterable[Factor]) -> Term:
    """Gather powers of the same column: x:x is x^2."""
    powers: dict[Factor, int] = {}
    for factor in factors:
        base = factor.base
        powers[base] = (
            1 if base.categorical or base.condition else powers.get(base, 0) + factor.power
        )
        if not 1 <= powers[base] <= MAX_POWER:
            raise Refusal(f"A power runs from 1 to {MAX_POWER}, as in {base}^2.")
    return tuple(replace(base, power=power) for base, power in powers.items())


def polynomial(factors: Sequence[Factor], degree: int) -> list[Term]:
    """Return every product of the factors up to a degree: a, b, a², a·b, b², ..."""
    if not 1 <= degree <= MAX_POWER:
        raise Refusal(f"A polynomial's degree runs from 1 to {MAX_POWER}, as in poly(a, b, 3).")
    if (size := math.comb(len(factors) + degree, degree) - 1) > MAX_TERMS:
        raise too_many_terms(f" That polynomial has {size:,}.")
    return [
        _multiply(chosen)
        for total in range(1, degree + 1)
        for chosen in itertools.combinations_with_replacement(factors, total)
    ]


def _power(digits: str | None, raised: str | None) -> int:
    return int(digits or unicodedata.normalize("NFKC", raised or "1"))


class _Reader:
    """Reads from left to right.

    A column's name may itself hold "," or "*", so the text cannot be split at those signs.
    Instead, each factor is the longest known name that fits.
    """

    def __init__(self, text: str, columns: Sequence[str]) -> None:
        self.typed = spelled_out(text, columns).strip()
        self.rest = fold(self.typed)
        self.columns = {fold(name): name for name in sorted(columns, key=len, reverse=True)}

    def products(self) -> Iterator[list[list[Term]]]:
        """Yield the sides of each product. A side is one term, or a polynomial's many."""
        while self.rest:
            if self._take(","):
                continue
            product = [self._term()]
            while self._take("*"):
                product.append(self._term())
            yield product

    def _term(self) -> list[Term]:
        sides = [self._polynomial() or [tuple(self._factors())]]
        while self._take(_TIMES):
            sides.append(self._polynomial() or [tuple(self._factors())])
        return _crossed(sides)

    def _polynomial(self) -> list[Term]:
        opening = re.match(r"poly\s*\(\s*", self.rest)
        if not opening or any(self.rest.startswith(key) for key in self.columns if "(" in key):
            return []
        self.rest, factors = self.rest[opening.end() :], []
        while not (degree := _DEGREE.match(self.rest)):
            if not _DEGREE.search(self.rest):
                break
            factors += self._factors()
            if not self._take(","):
                break
        if not degree or not factors:
            raise Refusal("poly takes its columns and then a degree, as in poly(a, b, 3).")
        self.rest = self.rest[degree.end() :]
        return polynomial(list(dict.fromkeys(factors)), int(degree[1]))

    def _factors(self) -> list[Factor]:
        if found := self._column(self.rest, _POWER):
            return [Factor(found[0], power=_power(*found[1].groups()))]
        opening = re.match(r"(?:log|ln)\s*\(\s*", self.rest)
        if opening and (found := self._column(self.rest[opening.end() :], rf"\)\s*{_POWER}")):
            return [Factor(found[0], power=_power(*found[1].groups()), log=True)]
        opening = re.match(r"c\s*\(\s*", self.rest)
        if opening and (found := self._column(self.rest[opening.end() :], r"\)")):
            return [Factor(found[0], categorical=True)]
        if found := self._column(self.rest, r"\[.+?\]"):
            return [Factor(found[0], categorical=True)]
        if condition := self._condition():
            return [Factor(condition.column, condition=condition)]
        typed = re.split(_SIGN, self.rest, maxsplit=1)[0].strip()
        factors = self._side_by_side(typed)
        if factors and not re.search(r"[\s.]", typed) and all(len(f.column) == 1 for f in factors):
            self.rest = self.rest[len(typed) :].lstrip()
            return factors
        raise self._refusal(typed, factors)

    def _condition(self) -> Condition | None:
        """Consume a condition. Its value keeps the case that it was typed in."""
        sizes = itertools.accumulate(len(letter.casefold()) for letter in reversed(self.typed))
        text = self.typed[len(self.typed) - sum(size <= len(self.rest) for size in sizes) :]
        names = list(self.columns.values())
        found = take_condition(text, names, ends=f",*{_TIMES}")
        if not found and (opening := re.match(r"[iI]?\(\s*", text)):
            inside = take_condition(text[opening.end() :], names, ends=")")
            found = inside and (inside[0], inside[1].removeprefix(")"))
        if not found or not re.match(rf"\s*(?:{_SIGN}|\Z)", found[1]):
            return None
        self.rest = fold(found[1])
        return found[0]

    def _column(self, text: str, ending: str) -> tuple[str, re.Match[str]] | None:
        """Consume a column's name, if `ending` and then a sign or the end follow it."""
        follows = re.compile(rf"\s*{ending}\s*(?={_SIGN}|\Z)")
        for key, name in self.columns.items():
            if text.startswith(key) and (match := follows.match(text, len(key))):
                self.rest = text[match.end() :]
                return name, match
        phrase = re.split(rf"{_SIGN}|[\^()\[]", text, maxsplit=1)[0]
        if (match := follows.match(text, len(phrase))) and (
            long_name := named_by(phrase, list(self.columns.values()))
        ):
            self.rest = text[match.end() :]
            return long_name, match
        return None

    def _take(self, signs: str) -> bool:
        found = self.rest.startswith(tuple(signs))
        if found:
            self.rest = self.rest[1:].lstrip()
        return found

    def _side_by_side(self, typed: str) -> list[Factor]:
        """Read names that have no sign between them. Return none if the text is anything else."""
        names = "|".join(re.escape(key) for key in self.columns if key)
        factor = re.compile(rf"({names})\s*{_POWER}[\s.]*")
        if not typed or factor.sub("", typed):
            return []
        return [
            Factor(self.columns[name], _power(*power)) for name, *power in factor.findall(typed)
        ]

    def _refusal(self, typed: str, factors: list[Factor]) -> Refusal:
        if not typed:
            return Refusal(f"A * or : needs a column on each side, as in a*b. {GRAMMAR_HINT}")
        if len(factors) > 1:
            product, apart, every = (sign.join(map(str, factors)) for sign in ("·", ", ", "*"))
            return Refusal(
                f"“{typed[:100]}” could mean several things. Write “{product}” or "
                f"“{product.replace('·', ':')}” for the product, “{apart}” for separate terms, "
                f"or “{every}” for both."
            )
        if (power := re.fullmatch(r"(.+?)([2-9])", typed)) and power[1] in self.columns:
            meant = Factor(self.columns[power[1]], int(power[2]))
            return Refusal(f"There is no column “{typed[:100]}”. Did you mean “{meant}”?")
        if SIGN.search(typed) and "+" not in typed:
            return not_a_condition(typed, list(self.columns.values()))
        name = re.sub(r"^(c|log|ln)\(", "", typed).split("^")[0].removesuffix(")").strip()
        if name not in self.columns and not re.search(r"[+/(=]", name):
            pick("column", name, self.columns.values())
        inside = next((real for key, real in self.columns.items() if key in name), None)
        column = inside or next(iter(self.columns.values()))
        if typed.startswith(("log", "ln(")) and "(" in typed:
            return Refusal(
                f"“{typed[:100]}” is not a term. The one logarithm is the natural log of a column "
                f"as it stands, log({column}), and it is reported per doubling."
            )
        if "+" in typed:  # as R joins them
            return Refusal(f"Terms are joined by commas, not by +. {GRAMMAR_HINT}")
        nearest = f"{column}^2" if "^" in typed else f"C({column})" if "c(" in typed else column
        return Refusal(f"“{typed[:100]}” is not a term. Did you mean “{nearest}”? {GRAMMAR_HINT}")
