"""The words that options take. The command line reads them too, so nothing is imported here."""

SOLVERS = ("network", "highs")
SIZE_RULES = ("auto", "effcami", "joint")
MODES = ("static", "dynamic")
ENCODINGS = ("ordinal", "interval", "woe", "onehot")
ENCODING_OF_MODE = {"static": "interval", "dynamic": "ordinal"}
TRENDS = ("increasing", "decreasing", "monotone", "peak", "valley")
UNSEEN = ("error", "missing")
CRITERIA = ("gain_ratio", "conditional_entropy", "cami", "cair", "effcami")
TABLE_FORMATS = ("text", "csv", "json", "markdown", "latex")
METRICS = ("accuracy", "kappa", "auc", "f_measure", "log_loss")
