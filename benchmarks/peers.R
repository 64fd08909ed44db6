# Times the tasks in R: Rscript peers.R gam|mgcv|automatic DATA.bin RESULTS.json COLUMN...
# The two packages both define s(), so each gets a run of its own.
arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages({library(splines); if (arguments[1] == "gam") library(gam) else library(mgcv)})
numbers <- readBin(arguments[2], "double", file.size(arguments[2]) / 8)
data <- as.data.frame(matrix(numbers, ncol = length(arguments) - 3, byrow = TRUE))
names(data) <- arguments[-(1:3)]
if (!is.null(data$education)) data$education <- factor(data$education)
new <- data[1:100, ]

with_errors <- function(fit) {
  coef(summary(fit))
  predict(fit, new, se.fit = TRUE, type = "response")$fit
}
cross_validate <- function() {
  fold <- ((seq_len(nrow(data)) - 1) * 10) %/% nrow(data)
  sse <- sapply(0:9, function(k) {
    test <- data[fold == k, ]
    sum((test$wage - predict(lm(wage ~ poly(age, 4), data[fold != k, ]), test))^2)
  })
  sqrt(sum(sse) / nrow(data))
}

automatic <- function() {
  tasks <- list()
  for (family in c("gaussian", "binomial")) local({
    family <- family
    formula <- reformulate(sprintf('s(%s, bs = "cr", k = 10)', letters[1:4]), family)
    tasks[[paste("bam", family)]] <<- function() predict(bam(formula, family, data, discrete = TRUE), new)
    if (nrow(data) < 1e5) {
      tasks[[paste("gam", family)]] <<- function() predict(gam(formula, family, data, method = "REML"), new)
    }
  })
  tasks
}

tasks <- if (arguments[1] == "automatic") automatic() else if (arguments[1] == "gam") list(
  dummies = function() with_errors(lm(wage ~ age + year + education, data)),
  quartic = function() with_errors(lm(wage ~ poly(age, 4), data)),
  splines = function() with_errors(lm(wage ~ ns(year, 4) + ns(age, 5) + education, data)),
  logistic = function() with_errors(glm(I(wage > 250) ~ poly(age, 4), binomial, data)),
  cv = cross_validate,
  spline_df = function() predict(smooth.spline(data$age, data$wage, df = 16), new$age)$y,
  spline_cv = function() predict(smooth.spline(data$age, data$wage, cv = TRUE), new$age)$y,
  loess = function() predict(loess(wage ~ age, data, span = 0.2, statistics = "none"), new),
  gam = function() predict(gam(wage ~ s(year, 4) + s(age, 5) + education, data = data), new),
  logistic_gam = function() {
    fit <- gam(I(wage > 250) ~ year + s(age, 5) + education, binomial, data)
    predict(fit, new, type = "response")
  }
) else list(
  gam = function() {
    formula <- wage ~ s(year, k = 5, bs = "cr") + s(age, k = 6, bs = "cr") + education
    predict(bam(formula, data = data, discrete = TRUE), new)
  },
  logistic_gam = function() {
    formula <- I(wage > 250) ~ year + s(age, k = 6, bs = "cr") + education
    predict(bam(formula, binomial, data, discrete = TRUE), new, type = "response")
  }
)

# The same rule as median_ms in timing.py.
measure <- function(task) {
  times <- c()
  while (length(times) < 2 || (sum(times[-1]) < 0.4 && length(times) < 300)) {
    start <- Sys.time()
    answer <- suppressWarnings(task())
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
    if (times[1] > 4) break
  }
  list(ms = 1000 * median(if (length(times) > 1) times[-1] else times), answer = I(as.vector(answer)))
}
jsonlite::write_json(lapply(tasks, measure), arguments[3], digits = I(15), auto_unbox = TRUE)
