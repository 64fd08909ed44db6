"""constraints.txt against pyproject.toml, and against those who install from it."""

import itertools
import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start

SETTINGS = tomllib.loads((start.ROOT / "pyproject.toml").read_text(encoding="utf-8"))
LOCK = (start.ROOT / start.LOCK).read_text(encoding="utf-8")
PYTHONS = [re.search(r"3\.\d+", each)[0] for each in SETTINGS["tool"]["uv"]["environments"]]
COMPUTERS = [
    re.findall(r"'(\w+)'", each)[:2] for each in SETTINGS["tool"]["uv"]["required-environments"]
]


def applying(lines, python, system, machine):
    environment = {"python_version": python, "python_full_version": f"{python}.9"}
    environment |= {"sys_platform": system, "platform_machine": machine}
    parsed = [Requirement(line) for line in lines if not line.startswith(("#", "statkit-course"))]
    return [each for each in parsed if not each.marker or each.marker.evaluate(environment)]


@pytest.mark.parametrize(("python", "computer"), list(itertools.product(PYTHONS, COMPUTERS)))
def test_each_requirement_has_one_locked_version_that_meets_it(python, computer):
    extras = SETTINGS["project"]["optional-dependencies"]
    wanted = [*SETTINGS["project"]["dependencies"], *SETTINGS["dependency-groups"]["lock"]]
    wanted += SETTINGS["build-system"]["requires"]
    wanted += [line for extra in ("teach", "hub", "test", "lint") for line in extras[extra]]
    pins = applying(LOCK.splitlines(), python, *computer)
    locked = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}
    assert len(locked) == len(pins)
    for each in applying(wanted, python, *computer):
        version = locked.get(canonicalize_name(each.name))
        assert version and version in each.specifier, f"{each}: run the command atop {start.LOCK}"


def test_the_lock_names_no_registry():
    assert not re.search(r"://|^-", LOCK, re.MULTILINE)


def test_start_names_the_pythons_of_the_lock_to_any_other(monkeypatch):
    monkeypatch.setattr(start.sysconfig, "get_platform", lambda: "win-amd64")
    monkeypatch.setattr(start, "python_works", lambda: False)
    for version in [(3, 9), (3, 99)]:
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as refusal:
            patch.setattr(start.sys, "version_info", version)
            start.check_python()
        assert f"from {PYTHONS[0]} to {PYTHONS[-1]}, and this is 3.{version[1]}" in str(
            refusal.value
        )
