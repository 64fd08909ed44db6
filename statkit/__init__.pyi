# The public names. Editors read them here, and so does `lazy_loader`.
from .base.errors import StatkitError as StatkitError
from .base.errors import StatkitWarning as StatkitWarning
from .base.language import get_language as get_language
from .base.language import set_language as set_language
from .comparison.anova import anova as anova
from .comparison.anova import drop1 as drop1
from .comparison.compare import compare as compare
from .comparison.cross_validation import cross_validate as cross_validate
from .comparison.splits import holdout as holdout
from .comparison.splits import train_test_split as train_test_split
from .data.datasets import load_dataset as load_dataset
from .data.spreadsheets import read_table as read_table
from .fitting.additive import gam as gam
from .fitting.fit import Fit as Fit
from .fitting.linear import glm as glm
from .fitting.linear import lm as lm
from .fitting.local import loess as loess
from .fitting.spline import smooth_spline as smooth_spline
from .fitting.varying import varying_coefficients as varying_coefficients
from .formulas.smooths import lo as lo
from .formulas.smooths import s as s
from .formulas.smooths import te as te
from .methods.bases.b_splines import bs as bs
from .methods.bases.fourier_waves import fourier as fourier
from .methods.bases.haar_wavelets import haar as haar
from .methods.bases.natural_splines import ns as ns
from .methods.bases.piecewise_polynomials import piecewise as piecewise
from .methods.bases.polynomials import poly as poly
from .methods.bases.steps import cut as cut
from .methods.bases.truncated_powers import truncated_power as truncated_power
from .reporting.report import report as report

__all__: list[str]
__version__: str
