# Write cars.csv and simulated.csv. From the project's root:
#   Rscript scripts/make_cars_and_simulated.R

write_exactly <- function(data, name) {
  # R writes 15 digits by default, which loses the last bits of some numbers.
  exact <- function(x) {
    short <- sprintf("%.15g", x)
    ifelse(as.numeric(short) == x, short, sprintf("%.17g", x))
  }
  data[] <- lapply(data, function(x) if (is.double(x)) exact(x) else x)
  write.csv(data, file.path("statkit/data/files", name), row.names = FALSE, quote = FALSE)
}

cars <- data.frame(car = rownames(mtcars), mtcars)
cars$litermil <- 3.785 / 0.16 / cars$mpg # the lecture takes a mile as 1.6 km
cars$viktton <- 0.45359237 * cars$wt
write_exactly(cars, "cars.csv")

n <- 100
set.seed(123)
x1 <- runif(n, 12, 29)
x2 <- runif(n, 2, 8)
x3 <- rnorm(n)
y <- 4 + 0.7 * x1 + 2 * x2 + rnorm(n, sd = 2)
set.seed(123)
shuffle <- sample.int(n) - 1L # Python counts rows from 0
write_exactly(data.frame(y, x1, x2, x3, shuffle), "simulated.csv")
