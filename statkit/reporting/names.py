"""A coefficient's name as a reader would say it: "gearbox: manual", not "gearboxmanual"."""

import itertools
import re
from collections import defaultdict

from statkit.base.language import _
from statkit.fitting.linear import LinearFit
from statkit.formulas.factors import TRUTH_LEVELS
from statkit.formulas.syntax import PLAIN_NAME, Call, Name, Node
from statkit.formulas.variables import Variable

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_RECODINGS = ("factor", "as.factor", "C", "relevel", "cut")


class Wording:
    """Names for some models: coefficients get the same name only if they mean the same."""

    def __init__(self, labels: dict[str, str], fits: list[LinearFit]) -> None:
        self._labels = labels
        self._products: dict[frozenset[str], str] = {}  # a × b is b × a
        self._references: dict[str, set[str]] = defaultdict(set)
        for term in (term for fit in fits for term in fit.design.terms):
            for variable, has_margin in zip(term.variables, term.has_margin, strict=True):
                if variable.levels not in ((), TRUTH_LEVELS):
                    self._references[self._factor(variable)].add(variable.levels[0] * has_margin)

    def names(self, fit: LinearFit) -> list[str]:
        """One name for each coefficient, in order."""
        names = [_("Intercept")] * fit.recipe.formula.intercept
        for term in fit.design.terms:
            parts = list(map(self._columns, term.variables, term.has_margin))
            for each in itertools.product(*reversed(parts)):
                names.append(self._products.setdefault(frozenset(each), " × ".join(each[::-1])))
        return names

    def shared_references(self) -> list[str]:
        shared = {name: min(each) for name, each in self._references.items() if len(each) == 1}
        return [f"{name}: {level}" for name, level in shared.items() if level]

    def of(self, node: Node) -> str:
        if node.text in self._labels:
            return self._labels[node.text]
        is_wrapped = isinstance(node, Call) and node.function == "I"
        return self.relabelled((node.children[0] if is_wrapped else node).text)

    def relabelled(self, text: str) -> str:
        """Write part of a formula with the columns' new names, raised powers and no backticks."""

        def rewrite(match: re.Match[str]) -> str:
            name, power = match[0].strip("`"), match["power"]
            return power.translate(_SUPERSCRIPTS) if power else self._labels.get(name, name)

        pattern = rf'"[^"]*"|`[^`]*`|\^(?P<power>\d+)(?![\d.e])|{PLAIN_NAME}(?![\w.(]| = )'
        return re.sub(pattern, rewrite, text)

    def _columns(self, variable: Variable, has_margin: bool) -> list[str]:
        node = variable.node
        if len(variable.suffixes) == 1 or (variable.levels == TRUTH_LEVELS and has_margin):
            return [self.of(node)]
        if variable.levels:
            name = self._factor(variable)
            differs = has_margin and len(self._references.get(name, ())) > 1
            against = f" ({_('reference')}: {variable.levels[0]})" * differs
            return [f"{name}: {level}{against}" for level in variable.levels[has_margin:]]
        if re.fullmatch(r"poly\(.*raw = (T|TRUE|True)\)", node.text):
            x = self.of(node.children[0])
            x = x if isinstance(node.children[0], Name | Call) else f"({x})"
            return [x, *(x + power.translate(_SUPERSCRIPTS) for power in variable.suffixes[1:])]
        return [f"{self.of(node)} [{suffix}]" for suffix in variable.suffixes]

    def _factor(self, variable: Variable) -> str:
        node = variable.node
        while isinstance(node, Call) and node.function in _RECODINGS:
            node = node.children[0]
        return self.of(node)
