"""Copy wage.csv and its licence out of the ISLP package. From the project's root:

pip download --no-deps ISLP==0.6.0
python scripts/make_wage.py islp-0.6.0-py3-none-any.whl
"""

import sys
import textwrap
import zipfile
from importlib.metadata import PathDistribution
from pathlib import Path

FILES = Path(__file__).parents[1] / "statkit" / "data" / "files"
NOTICE = """wage.csv is ISLP/data/Wage.csv from the Python package ISLP 0.6.0, by Trevor Hastie,
Gareth James, Jonathan Taylor, Rob Tibshirani and Daniela Witten. Its licence:

"""

if __name__ == "__main__":
    with zipfile.ZipFile(sys.argv[1]) as wheel:
        (FILES / "wage.csv").write_bytes(wheel.read("ISLP/data/Wage.csv"))
        package = PathDistribution(zipfile.Path(wheel, "islp-0.6.0.dist-info/"))
        licence = textwrap.dedent(package.metadata["License"])
    lines = [line.rstrip() for line in (NOTICE + licence).splitlines()]
    (FILES / "wage-LICENSE.txt").write_text("\n".join(lines) + "\n", "utf-8", newline="\n")
