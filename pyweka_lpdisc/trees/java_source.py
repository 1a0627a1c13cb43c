"""The tree as a Java class that needs no library, with the `classify` method that J48 writes."""

import re
from collections.abc import Iterable
from string import Template

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.header import Attribute, marked_numbers
from pyweka_lpdisc.table.labels import (
    MISSING,
    MISSING_ANYWHERE,
    MISSING_NUMBERS,
    NO_PART_OF_A_LABEL,
    NUMBER,
    TIME,
    missing_texts,
)
from pyweka_lpdisc.text import number_text
from pyweka_lpdisc.trees.conditions import Condition
from pyweka_lpdisc.trees.structure import TIE, Node, Tree, merits

# Java limits the size of a method, and the number of constants in a class.
_MOST_LABELS = 1000
_MOST_TESTED = 3000
_MOST_LISTED_COLUMNS = 1000
_CONSTANTS_PER_CLASS = 20_000
_CHARACTERS_PER_CONSTANT = 10_000

_SIGNS = {"<=": "<=", ">": ">", "=": "==", "!=": "!="}
_CLASS = Template("""\
/** A J48 tree, written by pyweka-lpdisc. It takes raw rows, and needs no library. */
public class $name {
  /** The columns of a row. A value is a Double, a String for a label, or null if it is missing. */
  public static final String[] COLUMNS = $columns;

  public static final String[] CLASSES = $classes;

  /** The place of the predicted class in CLASSES. A tie goes to the first. */
  public static double classify(Object[] row) {
    double[] p = distribution(row);
$weighing    double highest = java.util.Arrays.stream(p).max().getAsDouble();
    int first = 0;
    while (p[first] < highest - $tie) first++;
    return first;
  }

  /** The probability of each of CLASSES. */
  public static double[] distribution(Object[] row) {
    double[] x = new double[COLUMNS.length];
$reading
    double[] p = new double[CLASSES.length];
    Part0.node0(x, 1, p);
$rescaling    return p;
  }

  /** Each name stands after its length and a colon. Java limits how long a list of them can be. */
  private static String[] unpacked(String... parts) {
    String all = String.join("", parts);
    java.util.List<String> names = new java.util.ArrayList<>();
    for (int at = 0; at < all.length(); ) {
      int start = all.indexOf(':', at) + 1;
      at = start + Integer.parseInt(all.substring(at, start - 1));
      names.add(all.substring(start, at));
    }
    return names.toArray(new String[0]);
  }

  private static double number(Object value, String[] missingTexts, double... missingNumbers) {
    String text = value == null ? "" : value.toString().trim();
    if (java.util.Arrays.asList(missingTexts).contains(text)) return Double.NaN;
    double number = Double.parseDouble(text);
    for (double mark : missingNumbers) if (number == mark) return Double.NaN;
    return number;
  }

  /** The label that is spelled the same, or else the only one that means the same. */
  private static double label(Object value, double ifNull, String[] missingTexts, String[] labels) {
    if (value == null) return ifNull;
    String text = value.toString();
    int exact = java.util.Arrays.asList(labels).indexOf(text);
    if (exact >= 0) return exact;
    int[] similar = java.util.stream.IntStream.range(0, labels.length)
        .filter(at -> key(labels[at]).equals(key(text))).toArray();
    if (similar.length == 1) return similar[0];
    for (String missing : missingTexts) {
      boolean isLoose = !missing.equals("None") && key(missing).equals(key(text));
      if (isLoose || missing.equals(text)) return ifNull;
    }
    $if_unseen
  }

  /** What is left of a label without its spelling. */
  private static String key(String label) {
    String text = java.text.Normalizer.normalize(label, java.text.Normalizer.Form.NFD)
        .replaceAll($no_part, "$$1").toLowerCase(java.util.Locale.ROOT);
    if (text.equals("true") || text.equals("false")) text = text.equals("true") ? "1" : "0";
    if (text.matches($number) && Math.abs(Double.parseDouble(text)) < 0x1p53) {
      return Double.toString(Double.parseDouble(text) + 0.0);
    }
    java.util.regex.Matcher time = java.util.regex.Pattern.compile($time).matcher(text);
    if (!time.matches()) return text.replaceAll("^(-?[1-9][0-9]{15,})[.]0$$", "$$1");
    return time.group(1) + " " + java.util.Objects.toString(time.group(2), "00:00") + ":"
        + java.util.Objects.toString(time.group(3), "00");
  }
$parts}
""")
_RESCALING = """\
    double total = java.util.Arrays.stream(p).sum();
    java.util.Arrays.setAll(p, at -> p[at] / total);
"""
_WEIGHING = Template("""\
    // These factors give the most to the class of least expected cost. A row has a true class.
    String[] factors = $factors;
    double[] chances = p;
    p = new double[chances.length];
    for (int at = 0; at < factors.length; at++) {
      p[at % p.length] += chances[at / p.length] * Double.parseDouble(factors[at]);
    }
""")
_REFUSAL = 'throw new IllegalArgumentException("A label that training did not have: " + text);'
_RESERVED = """abstract assert boolean break byte case catch char class const continue default do
    double else enum extends false final finally float for goto if implements import instanceof int
    interface long native new null package permits private protected public record return sealed
    short static strictfp super switch synchronized this throw throws transient true try var void
    volatile while yield _ java Double Integer Math Object String
    NumberFormatException IllegalArgumentException
"""


def java_source(tree: Tree, class_name: str) -> str:
    is_name = isinstance(class_name, str) and re.fullmatch(r"[A-Za-z_]\w*", class_name, re.ASCII)
    if (
        not is_name
        or class_name in _RESERVED.split()
        or re.fullmatch(r"(Part|Column)\d+", class_name)
    ):
        raise InputError(f"{class_name!r} cannot name the Java class; use a word such as LoanTree")
    if len(tree.attributes) > _MOST_TESTED:
        raise InputError(
            f"the tree tests {len(tree.attributes):,} attributes, and Java source holds "
            f"{_MOST_TESTED:,}; use to_sql, or load the saved model in Weka"
        )
    places = {name: at for at, name in enumerate(tree.header.input_names)}
    tested = {places[attribute.name]: attribute for attribute in tree.attributes}
    reading = [f"    x[{place}] = Column{place}.of(row);" for place in tested]
    parts = [_column_class(tree, attribute, place) for place, attribute in tested.items()]
    parts += _node_classes(tree, places)
    return _CLASS.substitute(
        name=class_name,
        columns=_array(places) if len(places) <= _MOST_LISTED_COLUMNS else _packed(places),
        classes=_array(tree.labels),
        tie=TIE,
        no_part=_literal(NO_PART_OF_A_LABEL),
        number=_literal(NUMBER),
        time=_literal(TIME),
        reading="\n".join(reading),
        weighing=_weighing(tree),
        rescaling=_RESCALING if tree.needs_rescaling else "",
        if_unseen=_REFUSAL if tree.refuses_unseen else "return Double.NaN;",
        parts="".join(parts),
    )


def _weighing(tree: Tree) -> str:
    if tree.costs is None:
        return ""
    factors = list(map(number_text, merits(tree.costs).ravel()))
    listed = _array(factors) if len(factors) <= _MOST_LISTED_COLUMNS else _packed(factors)
    return _WEIGHING.substitute(factors=listed)


def _column_class(tree: Tree, attribute: Attribute, place: int) -> str:
    """Return the Java class that reads one column.

    It reads a value as a number, or as the number of its label. NaN is missing.
    """
    if len(attribute.labels) > _MOST_LABELS:
        raise InputError(
            f"{attribute.name!r} has {len(attribute.labels):,} labels, and Java source holds "
            f"{_MOST_LABELS:,}; use to_sql, or load the saved model in Weka"
        )
    if attribute.kind == "nominal":
        texts = missing_texts(attribute.labels, tree.header.label_marks(attribute))
        if_null = attribute.stand_ins.get(MISSING, "Double.NaN")
        constants = f"    static final String[] LABELS = {_array(attribute.labels)};\n"
        call = f"label(row[{place}], {if_null}, MISSING, LABELS)"
    else:
        marks = tree.header.marks(attribute.name)
        texts = [*MISSING_ANYWHERE, *MISSING_NUMBERS, *marks]
        numbers = [] if attribute.unit else marked_numbers(marks)
        constants = ""
        call = f"number({', '.join([f'row[{place}]', 'MISSING', *map(_double, numbers)])})"
    return (
        f"\n  // {_literal(attribute.name)}\n"
        f"  private static final class Column{place} {{\n{constants}"
        f"    static final String[] MISSING = {_array(texts)};\n"
        f"    static double of(Object[] row) {{ return {call}; }}\n"
        "  }\n"
    )


def _node_classes(tree: Tree, places: dict[str, int]) -> list[str]:
    """Return the Java classes that hold the nodes.

    Each node is a method, which adds its part of a row of weight w to the probabilities.
    """
    parts: list[list[Node]] = [[]]
    n_constants = 0
    for node in tree.nodes:
        if n_constants > _CONSTANTS_PER_CLASS:
            parts.append([])
            n_constants = 0
        parts[-1].append(node)
        n_constants += 4 + 8 * len(node.branches) + 2 * int((node.probabilities > 0).sum())
    methods = {node: f"node{number}" for number, node in enumerate(tree.nodes)}
    calls = {node: f"Part{at}.{methods[node]}" for at, part in enumerate(parts) for node in part}

    classes = []
    for at, part in enumerate(parts):
        lines = [f"\n  private static final class Part{at} {{"]
        for node in part:
            lines.append(f"    static void {methods[node]}(double[] x, double w, double[] p) {{")
            body = _split_lines(node, places, calls) if node.branches else _leaf_lines(node)
            lines += [*(f"      {line}" for line in body), "    }"]
        classes.append("\n".join([*lines, "  }\n"]))
    return classes


def _leaf_lines(leaf: Node) -> list[str]:
    return [f"p[{at}] += w * {_double(p)};" for at, p in enumerate(leaf.probabilities) if p]


def _split_lines(node: Node, places: dict[str, int], calls: dict[Node, str]) -> list[str]:
    first = node.branches[0].step.condition
    name = first.attribute.name
    lines = [f"double v = x[{places[name]}];"]
    if first.shares_missing:
        lines.append("if (Double.isNaN(v)) {")
        for (_, share), child in node.branches:
            if share:
                lines.append(f"  {calls[child]}(x, w * {_double(share)}, p);")
        lines += ["  return;", "}"]
    for (condition, _), child in node.branches:
        words = _literal(" or ".join(condition.phrases(name)))
        lines.append(f"if ({_test(condition)}) {calls[child]}(x, w, p); // {words}")
    return lines


def _test(condition: Condition) -> str:
    tests = []
    for comparisons in condition.alternatives():
        parts = [f"v {_SIGNS[sign]} {_double(value)}" for sign, value in comparisons]
        if all(sign == "!=" for sign, _ in comparisons):  # NaN would pass these.
            parts.append("!Double.isNaN(v)")
        tests.append(" && ".join(parts))
    if condition.takes_missing:
        tests.append("Double.isNaN(v)")
    return " || ".join(tests) or "false"


def _double(number: float) -> str:
    text = number_text(number)
    if not text[-1].isdigit():
        return f'Double.parseDouble("{text.replace("nan", "NaN")}")'
    return text if "." in text or "e" in text else f"{text}.0"


def _array(texts: Iterable[str]) -> str:
    return "{" + ", ".join(map(_literal, texts)) + "}"


def _packed(texts: Iterable[str]) -> str:
    """Return the call that gives these texts as an array, however many they are."""
    whole = "".join(f"{len(_code_units(text))}:{text}" for text in texts)
    size = _CHARACTERS_PER_CONSTANT
    parts = (_literal(whole[start : start + size]) for start in range(0, len(whole), size))
    return "unpacked(\n      " + ",\n      ".join(parts) + ")"


def _code_units(text: str) -> memoryview:
    return memoryview(text.encode("utf-16", "surrogatepass")[2:]).cast("H")


def _literal(text: str) -> str:
    """Return a Java string in ASCII.

    A quote or a line end gets an octal escape, as Java reads Unicode ones first.
    """
    parts = []
    for unit in _code_units(text):
        if unit > 126:
            parts.append(f"\\u{unit:04x}")
        elif unit < 32 or chr(unit) in '"\\':
            parts.append(f"\\{unit:03o}")
        else:
            parts.append(chr(unit))
    return f'"{"".join(parts)}"'
