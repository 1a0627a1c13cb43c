"""The words that options take. The command line reads them too, so nothing is imported here."""

SOLVERS = ("network", "highs")
SIZE_RULES = ("auto", "effcami", "joint")
MODES = ("static", "dynamic")
ENCODINGS = ("ordinal", "interval")
UNSEEN = ("error", "missing")
CRITERIA = ("gain_ratio", "conditional_entropy", "cami", "cair", "effcami")
TABLE_FORMATS = ("text", "csv", "json", "markdown", "latex")
METRICS = ("accuracy", "kappa", "auc", "f_measure", "log_loss")
