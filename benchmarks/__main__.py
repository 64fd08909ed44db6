"""Time statkit, beside its peers where it has any. Needs the extras bench and test, and R.

python -m benchmarks [PART ...]    default: small large
"""

import argparse
import sys
import warnings
from functools import partial

from benchmarks import automatic, browser, explorers, fits, reading

PARTS = {
    "small": partial(fits.against_peers, 3_000),
    "large": partial(fits.against_peers, 1_000_000),
    "reml-small": partial(automatic.against_mgcv, 3_000),
    "reml-large": partial(automatic.against_mgcv, 1_000_000),
    "reading": reading.against_pandas,
    "explorers": explorers.time_explorers,
    "browser": browser.time_browser,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
chosen = parser.parse_args().parts or ["small", "large"]
if unknown := set(chosen) - set(PARTS):
    parser.error(f"there is no part called {unknown.pop()}")
warnings.simplefilter("ignore")  # such as the separation in the lecture's logistic GAM
outcomes = [PARTS[part]() for part in chosen]
sys.exit(False in outcomes)
