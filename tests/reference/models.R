# Makes models.json: Rscript tests/reference/models.R
suppressMessages({library(gam); library(ISLR); library(jsonlite)})

cars <- mtcars
cars$gears <- factor(cars$gear, labels = c("three", "four", "five"))
cars$box <- ifelse(cars$am == 1, "manual", "automatic")
cars$`car weight` <- cars$wt

designs <- c(
  "wt + gears", "gears:wt", "wt:gears + wt", "gears * box", "box + gears:box", "gears:box",
  "0 + gears + box", "wt + gears - 1", "wt:gears + box - 1", "(wt + hp + box)^2",
  "(wt + hp + qsec)^3 - wt:hp", "hp:wt + wt + hp", "poly(wt, 2) * box", "poly(hp, 3, raw = T)",
  "poly(wt, 1)", "cbind(wt, wt^2, h = hp)", "cbind(wt^2, wt^3)", "log(hp) + sqrt(wt) + exp(-wt)",
  "I(hp/100) + I(-wt^2) + I(2^-wt)", "I(wt > 3 & hp <= 200 | !am)", "I(cyl %in% c(4, 8))",
  "factor(cyl)", "relevel(gears, ref = \"five\")", "factor(cyl, levels = c(8, 4, 6))",
  "factor(am, labels = c(\"a\", \"m\"))", "scale(hp)", "scale(hp, center = FALSE)",
  "I(wt - mean(wt)) + I(hp/sd(hp))", "ifelse(box == \"manual\", 1, 0)", "log(hp, 10)",
  "cut(qsec, c(14, 17, 19, 23))", "cut(cyl, c(4, 6, 8), include.lowest = TRUE)",
  "cut(hp, c(0, 110, 180, Inf), right = FALSE)", "bs(hp, knots = c(100, 150))",
  "bs(wt, df = 5, degree = 2)", "bs(wt, df = 5, intercept = TRUE) - 1", "bs(wt, knots = 2:4)",
  "bs(carb, df = 7, degree = 1)", "ns(hp, 4)", "ns(wt, df = 3, intercept = TRUE) - 1", "ns(wt)",
  "ns(hp, knots = quantile(hp, c(0.3, 0.6)))", "ns(hp, df = 3, Boundary.knots = c(70, 250))",
  "`car weight` + I(`car weight`^2)", "I(1e+05 * wt) + I(hp%%7)"
)
design <- function(right) {
  X <- suppressWarnings(model.matrix(as.formula(paste("mpg ~", right)), cars))
  list(names = I(colnames(X)), values = unname(X[seq(1, 32, by = 4), , drop = FALSE]))
}

numbers <- function(table) unname(as.matrix(table))
line <- lm(mpg ~ wt * box + ns(hp, 2), cars, weights = carb)
counts <- glm(carb ~ hp + gears, poisson, cars)
shares <- glm(cbind(gear, carb) ~ wt + box, binomial, cars)
new <- cars[c(1, 15, 31), ]
additive <- function(fit) {
  terms <- predict(fit, type = "terms", se.fit = TRUE)
  tables <- summary(fit)
  list(coef = as.list(coef(fit)), aic = AIC(fit), effects = unname(terms$fit[1:20, ]),
       effect_se = unname(terms$se.fit[1:20, ]), parametric = numbers(tables$parametric.anova),
       nonparametric = numbers(na.omit(tables$anova)))
}

write_json(list(
  designs = sapply(designs, design, simplify = FALSE),
  line = list(
    table = numbers(coef(summary(line))), confint = numbers(confint(line, level = 0.9)),
    covariance = numbers(vcov(line)), leverages = unname(hatvalues(line)), aic = AIC(line),
    r_squared = summary(line)$r.squared, adj_r_squared = summary(line)$adj.r.squared,
    anova = numbers(anova(line)),
    confidence = numbers(predict(line, new, interval = "confidence")),
    prediction = numbers(predict(line, new, interval = "prediction", weights = 1))
  ),
  through_origin = summary(lm(mpg ~ wt - 1, cars))[c("r.squared", "adj.r.squared")],
  counts = list(
    table = numbers(coef(summary(counts))), anova = numbers(anova(counts, test = "Chisq")),
    residuals = unname(residuals(counts)), null_deviance = counts$null.deviance
  ),
  shares = list(table = numbers(coef(summary(shares))), aic = AIC(shares), deviance = deviance(shares)),
  splines = additive(gam(wage ~ s(year, 4) + s(age, 5) + education, data = Wage)),
  local = additive(gam(wage ~ s(year, df = 4) + lo(age, span = 0.7) + education, data = Wage)),
  surface = unname(fitted(suppressWarnings(
    gam(wage ~ lo(year, age, span = 0.5) + education, data = Wage)))[seq(1, 3000, by = 10)]),
  logistic = additive(gam(I(wage > 250) ~ year + s(age, df = 5) + education, binomial,
                          droplevels(Wage[Wage$education != "1. < HS Grad", ])))
), "tests/reference/models.json", digits = I(13), auto_unbox = TRUE, na = "null")
