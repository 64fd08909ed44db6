"""Local regression on plain arrays. Start reading at `local_fit`."""

from statkit.maths.loess.robust import residual_scale, robust_smoother
from statkit.maths.loess.smoother import LoessCurve, LoessSmoother, lo_smoother
from statkit.maths.loess.varying import VaryingCoefficients

__all__ = [
    "LoessCurve",
    "LoessSmoother",
    "VaryingCoefficients",
    "lo_smoother",
    "residual_scale",
    "robust_smoother",
]
