"""Build one lesson's deck, say what is wrong with it, and draw all its slides on one sheet.

python -m tests.course.slideshow 04 sv FOLDER
"""

import io
import re
import sys
from contextlib import contextmanager
from pathlib import Path

import nbformat
from PIL import Image

from statkit.base.errors import StatkitError
from statkit.course import prose
from statkit.course.build import build, notebook_path
from statkit.course.publishing.site import write_decks
from statkit.course.slides import built_slides
from statkit.course.source import find_source
from statkit.course.speaking import speaking
from tests.browser.site import chromium, faults, watched
from tests.course.small_course import LECTURES

# Korean joins particles to its words: the lessons have three for every four in English.
WORDS = {"en": 40, "sv": 40, "ko": 30}
HEADLINE, TEXT, LABEL = 2, 20, 18  # lines at most, and pixels at least
VISUAL = re.compile(r"(?m)\$\$[\s\S]+?\$\$|^```[\s\S]+?^```|^\|[-:| ]+\|$|!\[.*?\]\(")

MEASURE = """number => {
    const slide = Reveal.getSlide(number), body = slide.querySelector(".body");
    const all = selector => [...body.querySelectorAll(selector)];
    const shown = node => node.checkVisibility({ visibilityProperty: true });
    const pictures = () => all(".guess img").map(image => image.src);
    const frame = body.getBoundingClientRect();
    const outside = node => {
        const { top, bottom, right } = node.getBoundingClientRect();
        const beyond = Math.max(frame.top - top, bottom - frame.bottom, right - frame.right);
        return shown(node) && (beyond > 2 || node.scrollWidth > frame.width + 2);
    };
    const overflows = () => all(":scope > *, table, img, input, label").some(outside);
    Reveal.slide(number, 0, -1);
    const [before, crowded] = [pictures(), overflows()];
    let early = all(".fragment").some(shown);
    Reveal.slide(number, 0, 99);
    early ||= pictures().some(picture => before.includes(picture));
    const size = node => parseFloat(getComputedStyle(node).fontSize);
    const label = image => image.offsetWidth * image.closest(".output").dataset.smallestText;
    return Promise.resolve().then(() => ({  // after the deck has made room for a result
        key: slide.id,
        overflows: crowded || overflows(),
        early,
        lines: slide.firstChild.offsetHeight / size(slide.firstChild) / 1.15,
        text: Math.min(99, ...all("p, td, pre, small, div.math").filter(shown).map(size)),
        label: Math.min(99, ...all(".output img").map(label)),
    }));
}"""


def count_words(text):
    """A formula in a line is one word. Notes, code, and a table's numbers are none."""
    text = re.sub(r"\$[^$]+\$", "x", VISUAL.sub("", prose.NOTE.sub("", text)))
    return sum(
        bool(re.search(r"[^\W\d]" if line.startswith("|") else r"\w", word))
        for line in text.splitlines()
        for word in line.replace("|", " ").split()
    )


def faults_in_writing(name, language):
    cells = nbformat.read(built_slides(LECTURES, language, name), 4).cells
    slides = [cell for cell in cells if cell.cell_type == "markdown"]
    found = [] if 18 <= len(slides) <= 32 else [f"{len(slides)} slides, not 18 to 32"]
    for slide in slides:
        text, settings = prose.NOTE.sub("", slide.source), slide.metadata
        notes, words = prose.NOTE.findall(slide.source), count_words(text)
        visuals = len(VISUAL.findall(text)) + len({"show", "code"} & set(settings))
        asks = prose.PAUSE.search(text) and "?" in text
        checks = {
            "must begin with its only headline": not prose.HEADING.match(text)
            or len(prose.headings(text)) != 1,
            f"has {words} words, over {WORDS[language]}": words > WORDS[language],
            f"has {visuals} pictures, tables or formulas, not 1": visuals != 1
            and (visuals or slide is not slides[0]),
            "lacks minutes= or notes": "minutes" not in settings or not notes,
            "lacks a wrong answer (>!)": asks and not any(wrong for wrong, _words in notes),
        }
        found += [f"[{slide.id}] {fault}" for fault, is_so in checks.items() if is_so]
    return found


@contextmanager
def hall(folder):
    """Yield a function that opens a built deck from disk, at 1280 x 720."""
    with chromium() as browser:
        context = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True)
        with watched(context, folder.as_uri()) as page:

            def show(name, language, lectures=LECTURES):
                lesson = nbformat.read(notebook_path(lectures, language, name), 4)
                with speaking(language):
                    write_decks(lectures, {name: lesson}, folder / language)
                page.goto((folder / language / f"{name}.slides.html").as_uri())
                page.wait_for_selector("body.fitted")
                return page

            yield show


def faults_on_screen(page, look=lambda: None):
    found = faults(page)
    for number in range(page.evaluate("Reveal.getTotalSlides()")):
        slide = page.evaluate(MEASURE, number)
        checks = {
            "overflows": slide["overflows"],
            "shows its answer early": slide["early"],
            f"has a headline of over {HEADLINE} lines": round(slide["lines"]) > HEADLINE,
            f"has text of {slide['text']} px, under {TEXT}": slide["text"] < TEXT,
            f"has labels of {slide['label']:.1f} px, under {LABEL}": round(slide["label"]) < LABEL,
        }
        found += [f"[{slide['key']}] {fault}" for fault, is_so in checks.items() if is_so]
        look()
    return found


def main(lesson, language, folder):
    name, folder, shots = find_source(lesson).name, Path(folder).resolve(), []
    build(LECTURES, [name], [language])
    with hall(folder) as show:
        page = show(name, language)
        found = faults_on_screen(page, lambda: shots.append(page.screenshot(type="jpeg")))
    sheet = Image.new("RGB", (4 * 488, -(-len(shots) // 4) * 278), "grey")
    for number, shot in enumerate(shots):
        small = Image.open(io.BytesIO(shot)).resize((480, 270), Image.Resampling.LANCZOS)
        sheet.paste(small, (number % 4 * 488 + 4, number // 4 * 278 + 4))
        (folder / language / f"{name}-{number + 1:02}.jpg").write_bytes(shot)
    sheet.save(path := folder / f"{name}-{language}.png")
    print(*faults_in_writing(name, language), *found, path, sep="\n")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:]) if len(sys.argv) == 4 else sys.exit(__doc__)
    except StatkitError as refusal:
        sys.exit(str(refusal))
