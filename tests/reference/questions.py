"""Compare 25 draws of each numeric question with its R block. It needs Rscript on PATH.

python -m tests.reference.questions [LESSON...]
"""

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from statkit.course import prose
from statkit.course.questions.reading import question_file, read_questions
from statkit.course.source import choose_lessons, find_lectures

SEEDS = range(25)


def cases(folder):
    """Each numeric draw, and its R code with the numbers filled in."""
    english = question_file(folder).sections
    for question in read_questions(folder):
        for block in prose.R_BLOCK.findall(english[question.function.__name__]):
            lines = block.split("\n")[1:-1]
            # R's $ would be taken for a formula's, outside a block of code.
            parts = {"r": "\n".join(lines).replace("$", "\0")}
            for seed in SEEDS:
                draw = replace(question, parts=question.parts | parts).draw(seed)
                yield draw, draw.say("r").replace("\0", "$")


def in_r(codes):
    calls = [f"cat(format(as.numeric(local({{\n{c}\n}})), digits = 15), '\\n')" for c in codes]
    with tempfile.TemporaryDirectory() as work:
        Path(work, "all.R").write_text("\n".join(calls), encoding="utf-8")
        printed = subprocess.check_output(["Rscript", "all.R"], cwd=work, text=True)
    return [float(line) for line in printed.splitlines()]


def main(wanted):
    found = [c for path in choose_lessons(find_lectures(), wanted) for c in cases(path.parent)]
    wrong = 0
    for (draw, _code), theirs in zip(found, in_r([code for _, code in found]), strict=True):
        if not abs(draw.values["answer"] - theirs) <= 0.01 * 10.0**-draw.decimals:
            print(f"{draw.question.name} {draw.seed}: {draw.values['answer']}, but R has {theirs}")
            wrong += 1
    print(f"{len(found) - wrong} of {len(found)} draws agree with R")
    return wrong or not found


if __name__ == "__main__":
    sys.exit(bool(main(sys.argv[1:])))
