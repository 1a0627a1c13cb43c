"""Build the zip that Weka's package manager installs: python scripts/weka_package.py OUT.zip"""

import sys
import zipfile
from pathlib import Path

from pyweka_lpdisc import __version__
from pyweka_lpdisc.bundled import JAR

_ROOT = Path(__file__).parent.parent
_DESCRIPTION = """\
PackageName=lpdisc
Version={version}
Title=J48 with the CAMI, EffCAMI and CAIR split criteria
Category=Classification, Preprocessing
Author=The pyweka_lpdisc project
Maintainer=The pyweka_lpdisc project
License=GPL-3.0-or-later
Description=CriterionJ48 is J48 with the split criteria of Bryson and Giles (2001). ApplyCuts \
discretizes at given cuts. With both, Weka opens the models that pyweka_lpdisc saves.
Depends=weka (>=3.9.6)
"""


def build(target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("Description.props", _DESCRIPTION.format(version=__version__))
        package.write(JAR, JAR.name)
        for path in [_ROOT / "LICENSE", *sorted((_ROOT / "java").rglob("*.java"))]:
            package.write(path, path.relative_to(_ROOT))


if __name__ == "__main__":
    build(Path(sys.argv[1]))
