r"""
**Smoothing splines**

- Loss plus penalty: $\sum_i (y_i - g(x_i))^2 + \lambda \int g''(x)^2\,dx$
- Fitted values: $\hat g(x_i) = \sum_j S_{ij}\, y_j$
- Effective degrees of freedom: $\mathrm{df} = \sum_i S_{ii}$
- Leave-one-out error, with the leverage $S_{ii}$: $(y_i - \hat g(x_i)) / (1 - S_{ii})$
"""

import numpy as np
import pandas as pd

from statkit.methods.smoothing_spline import smoothing_spline
from statkit.plots.style import BLUE, GREY


def calculate_left_out(rng):
    r"""
    A smoothing spline relates the yield of wheat to the amount of fertiliser. One field gave {{ y:.1f }} tonnes a hectare.
    Its fitted value is {{ fitted:.1f }}, and its leverage is {{ leverage:.2f }}.

    What yield would be predicted for this field if the spline were fitted without it, with the same $\lambda$?

    [solution] The residual is ${{ y:.1f }} - {{ fitted:.1f }} = {{ residual:.1f }}$. Without the field, the error is
    ${{ residual:.1f }} / (1 - {{ leverage:.2f }}) = {{ error:.3f }}$. The prediction is the observed yield minus that error,
    ${{ y:.1f }} {{ -error:+.3f }} = {{ answer:.2f }}$.
    [mistake error] That is the leave-one-out error. Which prediction misses the observed yield by so much?
    [mistake multiplied] Divide the residual by 1 minus the leverage. Leaving a point out makes its error larger.
    [mistake wrong_side] An error is observed minus predicted, so subtract it from the observed yield.

    ```r
    # The prediction is the value that, put in the observation's place, is fitted exactly.
    uniroot(function(p) {{ fitted }} + {{ leverage }} * (p - {{ y }}) - p, c(0, 20), tol = 1e-10)$root
    ```
    """
    y, leverage = rng.integers(50, 90) / 10, rng.integers(15, 60) / 100
    residual = rng.choice([-1, 1]) * rng.integers(3, 10) / 10
    fitted, error = y - residual, residual / (1 - leverage)
    answer, multiplied, wrong_side = y - error, y - residual * (1 - leverage), y + error
    return locals()


def calculate_score(rng):
    r"""
    A seedling's height $y$, in cm, is measured on four days in a row. A curve has the values $g$ on those days.

    {{ table }}

    Take the roughness to be the sum of the squared bends, where a bend is the step in $g$ after a day minus the step before it.
    What is the curve's loss plus penalty if $\lambda = {{ lam }}$?

    [solution] The residuals are {{ y - g }}, so the loss is {{ loss }}. The steps in $g$ are {{ steps }} and the bends {{ bends }},
    so the roughness is {{ roughness }}. The sum is ${{ loss }} + {{ lam }} \cdot {{ roughness }} = {{ answer }}$.
    [mistake no_lambda] Multiply the roughness by $\lambda$.
    [mistake slopes] That penalises the steps. A steep line is not rough: use the differences between the steps.
    [mistake penalty] That is the penalty alone. Add the squared residuals.

    ```r
    g <- c({{ g }})
    sum((c({{ y }}) - g)^2) + {{ lam }} * sum(diff(g, differences = 2)^2)
    ```
    """
    steps, lam = rng.integers(1, 6, 3), rng.choice([0.5, 2, 3, 4])
    g = rng.integers(4, 10) + np.r_[0, steps.cumsum()]
    y, bends = g + rng.integers(-1, 2, 4), np.diff(steps)
    if min(np.diff(y)) < 0:
        return None
    table = pd.DataFrame([y, g], index=["y", "g"], columns=["1", "2", "3", "4"])
    loss, roughness = np.sum((y - g) ** 2), np.sum(bends**2)
    penalty, decimals = lam * roughness, 1
    answer, no_lambda, slopes = loss + penalty, loss + roughness, loss + lam * np.sum(steps**2)
    return locals()


def read_matrix(rng):
    r"""
    A smoothing spline is fitted to the oxygen level at five depths in a lake. This is its smoother matrix:

    {{ table:.2f }}

    How many more effective degrees of freedom has the spline than a straight line?

    [solution] The spline's degrees of freedom are the sum of the diagonal elements {{ np.diag(S):.2f }}, which is {{ trace:.2f }}.
    That includes the intercept, so a line has 2, and the difference is {{ answer:.2f }}.
    [mistake trace] That is all of the spline's degrees of freedom. Subtract those of the line.
    [mistake slope_only] The trace includes the intercept, so a line has 2 degrees of freedom.
    [mistake knots] That counts one for each point, as if there were no penalty. Add up the diagonal.

    ```r
    sum(diag(matrix(c({{ S.ravel() }}), 5))) - sum(hat(1:5))
    ```
    """
    depths = rng.uniform(1, 3, 5).cumsum()
    smoother = smoothing_spline(depths, lam=10 ** rng.uniform(-3, -1.5))
    S = np.array([smoother.smooth(unit).fitted for unit in np.eye(5)]).round(2)
    table = pd.DataFrame(S, index=list("12345"), columns=list("12345"))
    trace = np.trace(S)
    answer, slope_only, knots = trace - 2, trace - 1, 3
    return locals()


def judge_lambda(rng):
    r"""
    The curve is a smoothing spline. What should be done with $\lambda$ to predict new points well?

    [alt] A scatter plot of y against x, with a fitted curve.
    [choice rough] Make it much larger. => That makes the curve stiffer. Does it follow single points now?
    [choice stiff] Make it much smaller. => That lets the curve bend more. Does it miss a pattern in the points now?
    [choice right] Keep it about as it is. => Look for long runs of points on one side, or for waves that follow single points.
    [solution] {{ say(answer) }}
    [rough] The curve chases single points, so its variance is high. A larger $\lambda$ penalises those waves.
    [stiff] Long runs of points lie on one side of the curve, so it is biased. A smaller $\lambda$ lets it follow them.
    [right] The curve follows the pattern, and the points scatter evenly around it. A large change would add bias or variance.
    """
    answer = rng.choice(["rough", "stiff", "right"])
    x = np.linspace(0, 10, 45) + rng.uniform(-0.05, 0.05, 45)
    wave = np.sin(rng.uniform(0.8, 1) * x + rng.uniform(0, 6))
    y = 10 + 3 * wave + rng.normal(0, 0.8, 45)

    def picture(ax):
        df = {"rough": 34, "stiff": 2.8, "right": 7}[answer]
        grid = np.linspace(x[0], x[-1], 200)
        ax.plot(x, y, "o", color=GREY, markersize=4)
        ax.plot(grid, smoothing_spline(x, df=df).smooth(y)(grid), color=BLUE)
        ax.set(xlabel="x", ylabel="y")

    return locals()


def find_flaw(rng):
    r"""
    An engineer fits a smoothing spline to a battery's capacity at {{ n }} different temperatures. {{ say(answer) }} What is the flaw?

    [loss] He tries {{ tried }} values of $\lambda$, and keeps the one with the smallest sum of squared residuals.
    [knots] With $\lambda = {{ lam }}$ there is a knot at every temperature, so he reports {{ n }} degrees of freedom.
    [flat] He raises $\lambda$ from {{ lam }} to a huge value, in order to get a model in which temperature has no effect.
    [choice loss] The training error always favours the roughest curve. => Does he choose between curves by their fit to the training data?
    [choice knots] The penalty makes the curve less flexible than its knots suggest. => Does he measure flexibility by counting something?
    [choice flat] The penalty does not act on the slope of a line. => Does he expect the penalty to remove a slope?
    [solution] {{ say("why_" + answer) }}
    [why_loss] The loss never falls as $\lambda$ grows, so he is bound to get his smallest $\lambda$. He should compare leave-one-out errors.
    [why_knots] Only $\lambda = 0$ gives {{ n }} degrees of freedom. He should report the sum of the leverages.
    [why_flat] Every line has roughness 0, so he gets the least-squares line, with its slope. For no effect he must leave temperature out.
    """
    answer = rng.choice(["loss", "knots", "flat"])
    n, tried, lam = rng.integers(20, 49), rng.integers(5, 13), rng.integers(1, 10) / 100
    return locals()


def explain_penalty(rng):
    r"""
    A spline describes a runner's pulse against her speed in {{ n }} runs. When $\lambda$ is raised, the degrees of freedom
    fall from {{ rough }} to {{ smooth }}. The loss rises by {{ rise }}%, but the leave-one-out error falls by {{ fall }}%.
    Explain in two sentences why the loss rises, and why the predictions still improve.

    [solution] A larger $\lambda$ makes bends cost more, so the curve gives up some closeness to the observed runs in order to be smoother.
    The bends that it lost mostly followed noise, which new runs do not share, so the variance falls by more than the squared bias grows.
    [rubric]
    - Says that the stronger penalty on bends keeps the curve from following the training data as closely.
    - Says that the rougher curve followed noise, or had a high variance. The word "overfitting" alone is not enough.
    """
    n, smooth, rough = rng.integers(50, 70), rng.integers(4, 7), rng.integers(18, 24)
    rise, fall = rng.integers(30, 46), rng.integers(15, 26)
    return locals()
