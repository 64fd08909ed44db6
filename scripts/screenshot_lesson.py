"""Run a built notebook in JupyterLab and save what a student sees, one picture a page.

python -m scripts.screenshot_lesson notebooks/sv/00-start-here.ipynb FOLDER
"""

import argparse
import sys
from pathlib import Path

from tests.browser.jupyterlab import NO_BROWSER, find_browser, running_notebook

SCROLL = """page => {
    const notebook = document.querySelector('.jp-Notebook .jp-WindowedPanel-outer');
    const top = page * (notebook.clientHeight - 80);
    notebook.scrollTop = top;
    return top + notebook.clientHeight < notebook.scrollHeight;
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--unfold", action="store_true", help="open every fold-out")
    options = parser.parse_args()
    if not find_browser():
        sys.exit(NO_BROWSER)

    name = f"{options.notebook.parent.name}-{options.notebook.stem}"
    with running_notebook(options.notebook, width=1050, height=1800) as page:
        if options.unfold:
            page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
        page.wait_for_timeout(1500)  # for the mathematics to be typeset
        number, more = 0, True
        while more:
            more = page.evaluate(SCROLL, number)
            number += 1
            path = options.folder / f"{name}-{number:02}.png"
            page.locator(".jp-Notebook").screenshot(path=path)
            print(path)


if __name__ == "__main__":
    main()
