"""What the teacher's own `lectures/course.toml` makes of the course."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from statkit.base.arguments import check_known
from statkit.base.errors import StatkitError, check_choice, suggestion
from statkit.base.language import LANGUAGES, _

_EXAMPLE = '\nname = "Statistics I"\nlanguages = ["sv", "en"]\nskip = ["07-splines"]'


@dataclass(frozen=True)
class Plan:
    name: str  # empty if the teacher has given none
    languages: list[str]  # the first is the default
    lessons: list[Path]  # the scripts of those that are not skipped


def read_plan(lectures: Path) -> Plan:
    path = lectures / "course.toml"
    given = read_toml(path) if path.exists() else {}
    scripts = {script.parent.name: script for script in sorted(lectures.glob("*/lesson.py"))}
    name, languages = given.get("name", ""), given.get("languages", list(LANGUAGES))
    skip = given.get("skip", [])
    try:
        check_known(path.name, given, ("name", "languages", "skip"))
        if not (isinstance(name, str) and isinstance(languages, list) and isinstance(skip, list)):
            raise StatkitError(_("Write the settings like this: {example}", example=_EXAMPLE))
        for language in languages or [""]:
            check_choice("languages", language, LANGUAGES)
        for lesson in skip:
            if str(lesson) not in scripts:
                near = [each for each in scripts if each.startswith(str(lesson).zfill(2))]
                hint = suggestion(near[0] if near else lesson, scripts)
                raise StatkitError(_("There is no lesson '{name}'. {hint}", name=lesson, hint=hint))
        if skip and scripts.keys() <= set(skip):
            raise StatkitError(_("Every lesson is skipped. Keep at least one."))
    except StatkitError as refusal:
        raise StatkitError(f"{path}: {refusal}") from None
    lessons = [script for lesson, script in scripts.items() if lesson not in skip]
    return Plan(" ".join(name.split()), list(dict.fromkeys(languages)), lessons)


def read_toml(path: Path) -> dict:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise StatkitError(f"{path}: {error}") from None


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")  # some Windows editors add a byte-order mark
    except UnicodeDecodeError:
        raise StatkitError(_("{path} is not UTF-8. Save it as UTF-8.", path=path)) from None
