"""Every command, under the use that it serves, with its example and its usual options."""

from pyweka_lpdisc.cli.bin_commands import bins, explore, lp, sql
from pyweka_lpdisc.cli.card_commands import scorecard
from pyweka_lpdisc.cli.comparison_commands import compare, reproduce, study
from pyweka_lpdisc.cli.file_commands import apply, convert, discretize
from pyweka_lpdisc.cli.help_pages import Command
from pyweka_lpdisc.cli.model_commands import classpath, gui, pmml, predict, weka_package
from pyweka_lpdisc.cli.tree_commands import train, tree

_BAYES = "weka.classifiers.bayes.NaiveBayes"

COMMANDS_BY_USE = {
    "Turn a table into discretized ARFF": [
        Command(
            discretize,
            "data.csv -o data.arff --save-cuts cuts.json",
            "--output --class --intervals --save-cuts --folds --plot",
        ),
        Command(apply, "cuts.json later.csv -o later.arff", "--output --unseen --keep"),
        Command(convert, "data.csv -o raw.arff", "--output --class --nominal --ignore"),
    ],
    "Train in Weka": [
        Command(
            tree,
            "data.csv --criterion cami --folds 10 --save-model tree.json",
            "--class --criterion --distill --max-leaves --folds --test --save-model --plot",
        ),
        Command(
            train,
            f"data.csv --learner {_BAYES} --folds 10",
            "--learner --class --intervals --mode --folds --test --save-model",
        ),
    ],
    "Compare with stock Weka": [
        Command(
            compare,
            "data.csv --distill",
            "--class --criterion --distill --learner --folds --repeats --metric --format",
        ),
        Command(
            study,
            f"data.csv other.csv --learner {_BAYES} -o paper",
            "--learner --criterion --output --discretizer --class --folds --repeats --metric",
        ),
        Command(reproduce, "--format markdown", "--format --seed"),
    ],
    "Look at bins, or fit a scorecard": [
        Command(bins, "cuts.json --on later.csv", "--class --attribute --on --intervals --plot"),
        Command(explore, "data.csv --plot sizes.png", "--class --attribute --plot --format"),
        Command(
            lp,
            "data.csv --attribute cell_size --intervals 3 -o size.lp",
            "--attribute --intervals --output --class --objective",
        ),
        Command(
            scorecard,
            "data.csv --max-attributes 8 --save card.json --report card.html",
            "--class --max-attributes --max-bins --test --save --report",
        ),
    ],
    "Put a saved model to use": [
        Command(predict, "tree.json later.csv -o predictions.csv", "--output --keep --unseen"),
        Command(
            sql,
            "tree.json --table patients --dialect postgres -o tree.sql",
            "--table --dialect --keep --output",
        ),
        Command(pmml, "tree.json -o tree.pmml", "--output"),
    ],
    "Work in Weka itself": [
        Command(gui, "data.csv", "--class"),
        Command(weka_package, "-o lpdisc.zip", "--output"),
        Command(classpath, "> classpath.txt"),
    ],
}

COMMANDS = [command for commands in COMMANDS_BY_USE.values() for command in commands]
