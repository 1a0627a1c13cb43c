"""The tree as a PMML 4.4 TreeModel.

PMML's name for J48's way with a missing value is weightedConfidence, but JPMML refuses that, and
PMML4S follows it only one level down. So derived fields hold how much of a row reaches each node,
and the probabilities add up the leaves. A row that is shared among branches does not enter the
tree's own nodes. It ends in one of the root's first children, of which each class has one.
"""

from collections.abc import Iterator, Sequence

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.files.pmml_fields import (
    data_field,
    label_fields,
    mining_field,
    require_free,
    tested_field,
    tested_value,
)
from pyweka_lpdisc.files.pmml_syntax import (
    LABEL_TYPE,
    NUMBER_TYPE,
    call,
    call_on_all,
    compound,
    computed_output,
    document,
    field_value,
    number_constant,
    section,
    text_constant,
)
from pyweka_lpdisc.files.xml_text import element, start_tag
from pyweka_lpdisc.table.header import Attribute, unused_name
from pyweka_lpdisc.text import number_text
from pyweka_lpdisc.trees.conditions import Condition
from pyweka_lpdisc.trees.structure import TIE, Node, Step, Tree, merits

_OPERATORS = {"<=": "lessOrEqual", ">": "greaterThan", "=": "equal", "!=": "notEqual"}
_DEEPEST_INDENT = 30


def pmml_lines(tree: Tree) -> list[str]:
    writer = _Writer(tree)
    model = [
        start_tag(
            "TreeModel",
            functionName="classification",
            algorithmName="J48",
            missingValueStrategy="nullPrediction",
        ),
        *section("MiningSchema", writer.mining_fields()),
        *section("Output", writer.outputs()),
        *section("LocalTransformations", writer.derived_fields()),
        *writer.nodes(),
        "</TreeModel>",
    ]
    return document(writer.data_fields(), model)


class _Writer:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._attributes = tree.attributes
        self._classes = sorted(tree.probability_names)
        self._numbers = {node: number for number, node in enumerate(tree.nodes)}
        self._winner_field = self._name("winner(class)")
        self._shared_field = self._name("shared(class)")
        self._sharing = [
            node
            for node in tree.nodes
            if node.branches and node.branches[0].step.condition.shares_missing
        ]

    def _name(self, wanted: str) -> str:
        """Return the name of a field that only we read.

        It shares one set of names with the user's columns.
        """
        return unused_name(wanted, self._tree.header.by_name)

    def _tested(self, attribute: Attribute) -> str:
        return tested_field(attribute, self._tree.header)

    def _weight(self, node: Node) -> str:
        return self._name(f"weight({self._numbers[node]})")

    def _chance(self, label: int) -> str:
        return self._name(f"chance({label})")

    def data_fields(self) -> Iterator[str]:
        header = self._tree.header
        for attribute in self._attributes:
            yield data_field(attribute, header)
        classes = [element("Value", value=self._tree.labels[at]) for at in self._classes]
        yield element("DataField", *classes, name=header.class_name, **LABEL_TYPE)

    def mining_fields(self) -> Iterator[str]:
        for attribute in self._attributes:
            yield mining_field(attribute, self._tree.refuses_unseen)
        yield element("MiningField", name=self._tree.header.class_name, usageType="target")

    def derived_fields(self) -> Iterator[str]:
        for attribute in self._attributes:
            if attribute.kind == "nominal":
                yield from label_fields(attribute, self._tree.header)
        yield from self._weights()
        yield from self._chances()
        yield from self._winner()
        if self._sharing:
            yield self._winner_if_shared()

    def outputs(self) -> Iterator[str]:
        tree = self._tree
        fields = [*(attribute.name for attribute in tree.attributes), tree.header.class_name]
        require_free(["predicted", *tree.probability_names.values()], fields)
        for at, name in tree.probability_names.items():
            yield computed_output(name, field_value(self._chance(at)), NUMBER_TYPE)
        yield computed_output("predicted", field_value(self._winner_field), LABEL_TYPE)

    def _weights(self) -> Iterator[str]:
        root = self._weight(self._tree.root)
        yield element("DerivedField", number_constant(1), name=root, **NUMBER_TYPE)
        for node in self._tree.nodes:
            for step, child in node.branches:
                weight = call("*", field_value(self._weight(node)), self._part_that_takes(step))
                yield element("DerivedField", weight, name=self._weight(child), **NUMBER_TYPE)

    def _part_that_takes(self, step: Step) -> str:
        condition = step.condition
        attribute = condition.attribute
        value = field_value(self._tested(attribute))
        alternatives = []
        for comparisons in condition.alternatives():
            tests = [
                call(_OPERATORS[sign], value, _constant(attribute, number))
                for sign, number in comparisons
            ]
            alternatives.append(call_on_all("and", tests, call("isNotMissing", value)))
        is_met = call_on_all("or", alternatives, call("isMissing", value))
        if_missing = (
            step.share if condition.shares_missing else float(bool(condition.takes_missing))
        )
        if_known = call("if", is_met, number_constant(1), number_constant(0))
        return call("if", call("isMissing", value), number_constant(if_missing), if_known)

    def _chances(self) -> Iterator[str]:
        tree = self._tree
        for at in self._classes:
            chance = self._sum_of_leaves([leaf.probabilities[at] for leaf in tree.leaves])
            if tree.needs_rescaling:
                total = self._sum_of_leaves([leaf.probabilities.sum() for leaf in tree.leaves])
                chance = call("/", chance, total)
            yield element("DerivedField", chance, name=self._chance(at), **NUMBER_TYPE)

    def _sum_of_leaves(self, factors: Sequence[float] | Floats) -> str:
        terms = [
            call("*", field_value(self._weight(leaf)), number_constant(factor))
            for leaf, factor in zip(self._tree.leaves, factors, strict=True)
            if factor
        ]
        return call_on_all("sum", terms, number_constant(0))

    def _winner(self) -> Iterator[str]:
        """Yield the fields that pick the first of the likeliest classes, or of the cheapest."""
        labels = self._tree.labels
        chances = {at: self._merit(at) for at in self._classes}
        enough = self._name("least(winner)")
        least = call("-", call_on_all("max", list(chances.values())), number_constant(TIE))
        yield element("DerivedField", least, name=enough, **NUMBER_TYPE)
        *earlier, last = self._classes
        choice = text_constant(labels[last])
        for at in reversed(earlier):
            wins = call("greaterOrEqual", chances[at], field_value(enough))
            choice = call("if", wins, text_constant(labels[at]), choice)
        yield element("DerivedField", choice, name=self._winner_field, **LABEL_TYPE)

    def _merit(self, predicted: int) -> str:
        if self._tree.costs is None:
            return field_value(self._chance(predicted))
        factors = merits(self._tree.costs)[:, predicted]
        terms = [
            call("*", field_value(self._chance(at)), number_constant(factors[at]))
            for at in self._classes
        ]
        return call_on_all("sum", terms)

    def _winner_if_shared(self) -> str:
        """Return the field with the class of a shared row.

        It has a value only for a row that reaches a test of a value which it lacks.
        """
        gaps = list(map(self._is_shared_at, self._sharing))
        winner = call("if", call_on_all("or", gaps), field_value(self._winner_field))
        return element("DerivedField", winner, name=self._shared_field, **LABEL_TYPE)

    def _is_shared_at(self, node: Node) -> str:
        lacks_value = call("isMissing", field_value(self._tested(node.attribute)))
        reaches_node = call("greaterThan", field_value(self._weight(node)), number_constant(0))
        return call("and", lacks_value, reaches_node)

    def _nodes_for_shared_rows(self) -> Iterator[str]:
        field = self._shared_field
        is_shared = element("SimplePredicate", field=field, operator="isNotMissing")
        for at in self._classes if self._sharing else ():
            label = self._tree.labels[at]
            wins = element("SimplePredicate", field=field, operator="equal", value=label)
            yield element("Node", compound("and", [is_shared, wins]), id=f"shared{at}", score=label)

    def nodes(self) -> Iterator[str]:
        tree = self._tree
        predicates = {tree.root: element("True")}
        for node, following in zip(tree.nodes, [*tree.nodes[1:], tree.root], strict=True):
            for step, child in node.branches:
                predicates[child] = self._predicate(step.condition)
            indent = " " * min(node.depth, _DEEPEST_INDENT)
            yield indent + start_tag(
                "Node",
                id=str(self._numbers[node]),
                score=tree.labels[tree.predicted(node)],
                recordCount=number_text(node.count),
            )
            yield f"{indent} {predicates.pop(node)}"
            probabilities = tree.scaled_probabilities(node)
            for at in self._classes:
                yield f"{indent} " + element(
                    "ScoreDistribution",
                    value=tree.labels[at],
                    recordCount=number_text(node.counts[at]),
                    probability=number_text(probabilities[at]),
                )
            if node is tree.root:
                yield from (f" {line}" for line in self._nodes_for_shared_rows())
            for depth in range(node.depth, following.depth - 1, -1):
                yield " " * min(depth, _DEEPEST_INDENT) + "</Node>"

    def _predicate(self, condition: Condition) -> str:
        attribute = condition.attribute

        def simple(operator: str, **value: str) -> str:
            return element(
                "SimplePredicate", field=self._tested(attribute), operator=operator, **value
            )

        alternatives = []
        for comparisons in condition.alternatives():
            tests = [
                simple(_OPERATORS[sign], value=_value_text(attribute, number))
                for sign, number in comparisons
            ]
            # Where missing values have a branch, the others must say no to one, and not "unknown".
            if not tests or not (condition.shares_missing or condition.takes_missing):
                tests.insert(0, simple("isNotMissing"))
            alternatives.append(compound("and", tests))
        if condition.takes_missing:
            alternatives.insert(0, simple("isMissing"))
        return compound("or", alternatives) if alternatives else element("False")


def _constant(attribute: Attribute, value: float) -> str:
    if attribute.kind == "nominal":
        return text_constant(_value_text(attribute, value))
    return number_constant(value)


def _value_text(attribute: Attribute, value: float) -> str:
    if attribute.kind == "nominal":
        return tested_value(attribute.labels[int(value)])
    return number_text(value)
