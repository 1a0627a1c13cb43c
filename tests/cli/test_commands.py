import sys
from importlib.metadata import version

import pytest

from tests.support import CRITERIA, CRITERION_J48, IRIS, run, run_python


def test_discretize_shows_cuts_and_scores(lpdisc, tmp_path):
    printed = lpdisc("discretize", IRIS, "-o", tmp_path / "out.arff", "--intervals", "3,3,4,2").out
    assert "The class is 'class': 'Iris-setosa'" in printed
    rows = [line.split() for line in printed.splitlines()[2:6]]
    assert rows[0] == ["sepallength", "3", "0.6815", "5.45", "6.15"]
    assert [row[1] for row in rows] == ["3", "3", "4", "2"]


def test_a_raw_tree_is_the_one_that_plain_java_prints(lpdisc):
    classpath = lpdisc("classpath").out.strip()
    plain = run("java", "-cp", classpath, CRITERION_J48, "-criterion", "cair", "-U", "-t", IRIS)
    printed = lpdisc("tree", IRIS, "--raw", "--criterion", "cair", "-U").out
    assert "petalwidth" in printed
    assert printed.strip() in plain.stdout.expandtabs()


def test_compare_prints_every_variant_beside_stock(lpdisc):
    rows = [line.split() for line in lpdisc("compare", IRIS).out.splitlines()[2:]]
    assert rows[0][:2] == ["stock", "96.0000%"]
    assert set(CRITERIA) <= {row[0] for row in rows}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["tree", "absent.csv"], 1, "absent.csv: No such file"),
        (["tree", IRIS, "--class", "kind"], 1, "'petalwidth', 'class'"),
        (["tree", IRIS, "--criterion", "twoing"], 1, "cair"),
        (["tree", IRIS, "-U", "-R"], 1, "Weka refused"),
        (["tree", IRIS, "--raw", "--intervals", "3"], 1, "--raw"),
        (["tree", IRIS, "--intervals", "0"], 1, "from 1 to 1,000"),
        (["compare", IRIS, "--folds", "151"], 1, "there are 150"),
        (["discretize", IRIS], 2, "--output"),
    ],
)
def test_a_mistake_ends_in_one_line(arguments, status, message, lpdisc):
    printed = lpdisc(*arguments, status=status)
    assert message in printed.err
    assert printed.err.count("\n") == 1


def test_version(lpdisc):
    assert lpdisc("--version").out == f"lpdisc {version('pyweka-lpdisc')}\n"


def test_help_loads_no_large_library():
    code = """
        import sys
        from pyweka_lpdisc.cli import main
        main(["--help"])
        print("loaded:", *{"numpy", "pandas", "jpype"} & set(sys.modules))
    """
    assert run_python(code).stdout.endswith("loaded:\n")


@pytest.mark.posix
@pytest.mark.long
def test_a_reader_that_leaves_early_costs_no_file(tmp_path):
    command = '"$0" -u -m pyweka_lpdisc tree "$1" --save-model tree.model --plot tree.dot | true'
    assert "Error" not in run("sh", "-c", command, sys.executable, IRIS, cwd=tmp_path).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["tree.dot", "tree.model"]
