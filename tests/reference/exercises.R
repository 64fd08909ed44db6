# The numbers that tests/teaching/solved/ expects, worked out from each exercise's text.
# Run from the repository's root: Rscript tests/reference/exercises.R
suppressMessages({library(splines); library(gam)})
read <- function(name) read.csv(sprintf("statkit/data/files/%s.csv", name), stringsAsFactors = TRUE)
cars <- read("cars"); gpa <- read("gpa"); wage <- read("wage"); simulated <- read("simulated")
show <- function(name, value) cat(name, format(unname(unlist(value)), digits = 9), "\n")
at <- function(fit, ...) predict(fit, data.frame(...))
rmse <- function(errors) sqrt(mean(errors^2))
loo <- function(fit) rmse(resid(fit) / (1 - hatvalues(fit)))

show("powerful_mean", mean(cars$litermil[cars$hp > 150]))
show("three_scores", cor(cars$litermil, cars[c("disp", "qsec", "drat")])^2)
show("prediction", at(lm(litermil ~ viktton, cars), viktton = 1.8))
show("predicted_gpa", at(lm(GPA ~ SAT + high_attendance, gpa), SAT = 1900, high_attendance = "yes"))
show("recoded", coef(lm(litermil ~ hp + I(1 - am), cars))[-2])
show("gap", diff(at(lm(litermil ~ hp * am, cars), hp = 150, am = 0:1)))
show("best_fit", sapply(c("viktton", "viktton + disp", "viktton + disp + drat + gear"),
  function(side) summary(lm(paste("litermil ~", side), cars))$adj.r.squared))

shuffled <- simulated[simulated$shuffle + 1, ]; train <- shuffled[1:70, ]; test <- shuffled[-(1:70), ]
show("x1_rmse", rmse(test$y - predict(lm(y ~ x1, train), test)))
show("baseline_rmse", rmse(test$y - mean(train$y)))
show("best_degree", which.min(sapply(1:5, function(d) loo(lm(litermil ~ poly(hp, d), cars)))))

quartic <- lm(wage ~ poly(age, 4), wage)
show("wage_at_30", at(quartic, age = 30))
show("band_at_75: fit, se", predict(quartic, data.frame(age = 75), se.fit = TRUE)[1:2])
show("f_value", anova(lm(wage ~ poly(age, 3), wage), lm(wage ~ poly(age, 5), wage))$F[2])
show("wage_at_55", mean(wage$wage[wage$age > 49 & wage$age <= 64.5]))
show("inner_knots", attr(ns(wage$age, df = 5), "knots"))
show("change", smooth.spline(seq(20, 75, 5), 20 * (1:12 == 6), df = 5,
  control.spar = list(tol = 1e-10))$y[7])
show("best_rss_cv", 32 * loo(lm(litermil ~ viktton, cars))^2)

local <- function(formula, age, span) {
  distance <- abs(wage$age - age)
  wage$w <- pmax(1 - (distance / sort(distance)[span * nrow(wage)])^3, 0)^3
  lm(formula, wage, weights = w)
}
wage$college <- as.numeric(as.integer(wage$education) >= 4)
show("at_twenty", at(local(wage ~ age, 20, 0.3), age = 20))
show("graduate_wage", at(local(wage ~ age * college, 50, 0.5), age = 50, college = 1))

gam1 <- lm(wage ~ ns(year, 4) + ns(age, 5) + education, wage)
show("age_gap", diff(at(gam1, age = c(25, 45), year = 2006, education = "2. HS Grad")))
show("f_for_age", anova(gam(wage ~ year + age + education, data = wage),
  gam(wage ~ year + s(age, 5) + education, data = wage), test = "F")$F[2])
high <- gam(I(wage > 250) ~ year + s(age, df = 5) + education, binomial, wage,
  subset = education != "1. < HS Grad")
show("odds_ratio", exp(diff(tail(coef(high), 2))))
evenings <- subset(read("seoul_bikes"), open == "yes" & hour == 18)
free <- mgcv::gam(bikes ~ s(temperature, bs = "cr") + s(humidity, bs = "cr"), data = evenings, method = "REML")
show("lost_to_heat", diff(at(free, temperature = c(35, 25), humidity = 50)))
frost <- mgcv::gam(I(temperature < 0) ~ year + s(month, bs = "cc"), binomial, read("stockholm_temperature"),
  knots = list(month = c(1, 13)), method = "REML")
show("freezing: 2000, 1800", plogis(at(frost, year = c(2000, 1800), month = 12)))
recent <- subset(read("stockholm_temperature"), year >= 2009 & year + month / 12 < 2011.6)
show("recent_slope", coef(lm(temperature ~ I(year + month / 12) + factor(month), recent))[2])
show("best_rmse", loo(lm(litermil ~ viktton + hp, cars)))
