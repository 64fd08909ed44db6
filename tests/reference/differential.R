# Answers the problems that differential.py writes.
#   Rscript differential.R answer PROBLEMS.json ANSWERS.json
#   Rscript differential.R export DATA_SET FILE.csv
suppressMessages({library(gam); library(jsonlite); loadNamespace("mgcv")}) -> loaded

answer <- function(case) {
  formula <- as.formula(case$formula)
  options <- case$options
  data <- as.data.frame(case$data, stringsAsFactors = TRUE)
  # statkit learns knots from the complete rows alone, and so does R after na.omit.
  data <- na.omit(data[unique(c(all.vars(formula), options$weights))])
  new <- as.data.frame(case$new)

  if (case$fitter == "smooth_spline") {
    y <- data[[1]]
    options$w <- if (!is.null(options$weights)) data[[options$weights]]
    options$weights <- NULL
    fit <- do.call(smooth.spline, c(list(data[[2]], y), options))
    return(list(prediction = predict(fit, new[[names(data)[2]]])$y, df = fit$df, spar = fit$spar))
  }
  if (!is.null(options$weights)) options$weights <- as.name(options$weights)
  if (!is.null(case$mgcv)) {
    knots <- if (grepl('"cc"', case$mgcv)) list(v = min(data$v) + 0:1)
    fit <- do.call(mgcv::gam, c(list(as.formula(case$mgcv), data = data, method = "REML", knots = knots), options))
    return(list(prediction = unname(fitted(fit)), df = sum(fit$edf)))
  }
  if (case$fitter == "gam") {
    fit <- do.call("gam", c(list(formula, data = data), options))
    return(list(prediction = unname(fitted(fit)), df = nrow(data) - fit$df.residual,
                se = as.vector(predict(fit, se.fit = TRUE)$se.fit)))
  }
  fit <- do.call(case$fitter, c(list(formula, data = data), options))
  if (case$fitter == "loess") return(list(prediction = as.vector(predict(fit, new))))
  prediction <- predict(fit, new, se.fit = TRUE, type = "response")
  table <- coef(summary(fit))
  list(prediction = unname(prediction$fit), se = unname(prediction$se.fit), aic = AIC(fit),
       names = I(rownames(table)), coef = I(unname(table[, 1])), coef_se = I(unname(table[, 2])))
}

# Each problem gets a process of its own, since lo() can crash R.
apart <- function(case) {
  job <- parallel::mcparallel(suppressWarnings(answer(case)), silent = TRUE)
  result <- suppressWarnings(parallel::mccollect(job))[[1]]
  if (is.list(result)) result else list(failed = if (is.null(result)) "crashed" else result[1])
}

arguments <- commandArgs(trailingOnly = TRUE)
if (arguments[1] == "export") {
  write.csv(eval(parse(text = arguments[2])), arguments[3], row.names = FALSE)
} else {
  cases <- read_json(arguments[2], simplifyVector = TRUE, simplifyDataFrame = FALSE)
  write_json(lapply(cases, apart), arguments[3], digits = I(15), auto_unbox = TRUE, na = "null")
}
