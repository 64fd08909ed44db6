"""Hints that only teachers' existing courses use. Their tests look up the translations as they run."""

from statkit.base.language import N_

N_("That weighs the schools equally. Every pupil should count equally.")
N_("Fit the line anew before each prediction, and predict the last value too.")
N_("Divide by the number of predictions, not by the number of values.")
N_("That model has the lowest mean. A simpler one lies within a standard error of it.")
N_("Divide the standard deviation by the root of the number of folds.")
N_("Use the divisor K - 1 (ddof=1), and count the rows from 0.")
N_("The column was chosen with all rows. Choose it anew without each fold.")
N_("A negative correlation can be the strongest. Compare absolute values.")
