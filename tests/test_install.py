"""Installed away from the checkout, the package does the whole job."""

import shutil
import site
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, run


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, without anything built, as a repository of one commit."""
    copy = tmp_path_factory.mktemp("source") / "repository"
    built = shutil.ignore_patterns(".venv*", ".git", ".*_cache", "__py*", "build", "resources")
    shutil.copytree(ROOT, copy, ignore=built)
    run("git", "init", "--quiet", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", "-c", "user.name=test", "-c", "user.email=test", "commit", "-m", "all", cwd=copy)
    return copy


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_does_the_whole_job(route, repository, tmp_path):
    if route == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, repository)
        (source,) = tmp_path.glob("*.whl")
    else:
        source = f"git+{repository.as_uri()}"
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    python, lpdisc = tmp_path / "env/bin/python", tmp_path / "env/bin/lpdisc"
    # Borrowing the dependencies keeps this quick and offline. The checkout stays out of sight.
    packages = Path(run(python, "-c", "import site; print(site.getsitepackages()[0])").stdout[:-1])
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    flags = ["--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", "install", *flags, source, cwd=tmp_path)

    package = packages / "pyweka_lpdisc"
    assert (package / "py.typed").exists()
    assert run(lpdisc, "classpath", cwd=tmp_path).stdout.startswith(str(package))
    iris = package / "resources/arff_data/iris.csv"
    run(lpdisc, "discretize", iris, "-o", "out.arff", cwd=tmp_path)
    assert "(0.8-1.75]" in run(lpdisc, "tree", "out.arff", cwd=tmp_path).stdout
    assert "96.0000%" in run(lpdisc, "compare", iris, cwd=tmp_path).stdout
    if route == "wheel":
        assert "Table 4" in run(lpdisc, "reproduce", cwd=tmp_path).stdout
