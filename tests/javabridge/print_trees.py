"""Run by the old stack's Python: print each criterion's tree on an ARFF file, as JSON."""

import json
import sys


def main(jar, arff, *criteria):
    import javabridge
    import weka.core.jvm as jvm
    from weka.classifiers import Classifier
    from weka.core.converters import load_any_file

    jvm.start(class_path=[jar])
    try:
        assert javabridge.get_env() is not None
        data = load_any_file(arff, class_index="last")
        trees = {}
        for criterion in criteria:
            tree = Classifier(
                classname="weka.classifiers.trees.CriterionJ48", options=["-criterion", criterion]
            )
            tree.build_classifier(data)
            trees[criterion] = str(tree)
        print(json.dumps(trees))
    finally:
        jvm.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
