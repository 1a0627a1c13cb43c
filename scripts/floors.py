"""Print pip constraints that pin each dependency to the lowest version that we allow."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
for group in (project["dependencies"], *project["optional-dependencies"].values()):
    for requirement in group:
        if floor := re.match(r"([\w-]+)(?:\[.*\])?>=([\d.]+)", requirement):
            print(f"{floor[1]}=={floor[2]}")
