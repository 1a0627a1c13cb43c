"""Installed away from the checkout, the package does the whole job."""

import re
import shutil
import site
import sys
import sysconfig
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


def install(source, folder, **options):
    """Borrowing the dependencies keeps this quick and offline. The checkout stays out of sight."""
    run(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    python = folder / "env/bin/python"
    packages = Path(run(python, "-c", "import site; print(site.getsitepackages()[0])").stdout[:-1])
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    flags = ["--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", "install", *flags, source, cwd=folder, **options)
    return packages / "pyweka_lpdisc", folder / "env/bin/lpdisc"


def check_the_readme(lpdisc, **options):
    """Its examples print what it shows."""
    page = ROOT / "README.md"
    script = [lpdisc.with_name("python"), "-P", ROOT / "tests/manual.py", page]
    done = run(*script, cwd=lpdisc.parent, **options)
    assert done.stdout == page.read_text()


@pytest.mark.posix
@pytest.mark.long
def test_a_wheel_does_the_whole_job(repository, tmp_path):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, repository)
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stem.endswith("-py3-none-" + re.sub("[-.]", "_", sysconfig.get_platform()))
    package, lpdisc = install(wheel, tmp_path)
    (metadata,) = package.parent.glob("pyweka_lpdisc-*/METADATA")
    needed = [line for line in metadata.read_text().splitlines() if "Requires-Dist" in line]
    assert [line for line in needed if "numba" in line and "extra" not in line] == []
    assert (package / "py.typed").exists()
    assert run(lpdisc, "classpath", cwd=tmp_path).stdout.startswith(str(package))
    iris = package / "resources/arff_data/iris.csv"
    run(lpdisc, "discretize", iris, "-o", "out.arff", cwd=tmp_path)
    assert "(0.8-1.75]" in run(lpdisc, "tree", "out.arff", cwd=tmp_path).stdout
    assert "96.0000%" in run(lpdisc, "compare", iris, cwd=tmp_path).stdout
    assert "Table 4" in run(lpdisc, "reproduce", cwd=tmp_path).stdout
    check_the_readme(lpdisc, env={"XDG_CACHE_HOME": str(tmp_path / "cache")})


@pytest.mark.posix
@pytest.mark.long
def test_it_installs_without_a_c_compiler_or_a_jdk_and_a_later_jdk_is_enough(repository, tmp_path):
    (tmp_path / "git").symlink_to(shutil.which("git"))
    cache = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    bare = {"env": cache | {"PATH": str(tmp_path), "JAVA_HOME": ""}}
    package, lpdisc = install(f"git+{repository.as_uri()}", tmp_path, **bare)
    iris = package / "resources/arff_data/iris.csv"
    run(lpdisc, "discretize", iris, "-o", "out.arff", cwd=tmp_path, **bare)
    refusal = run(lpdisc, "classpath", status=1, cwd=tmp_path, **bare).stderr
    assert "apt-get install default-jdk-headless" in refusal
    assert "(0.8-1.75]" in run(lpdisc, "tree", "out.arff", cwd=tmp_path, env=cache).stdout
    check_the_readme(lpdisc, env=cache)
