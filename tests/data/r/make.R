# Makes the files beside it. From this folder: Rscript make.R
people <- data.frame(
  age = c(31L, NA, -99L), wage = c(28.5, 41.25, NA), town = c("Umeå", NA, "서울"),
  level = factor(c("low", "high", NA), levels = c("low", "mid", "high")),
  size = ordered(c("S", "L", "S"), levels = c("S", "L")), member = c(TRUE, FALSE, NA),
  day = as.Date(c("2024-03-06", NA, "1999-12-31")),
  seen = as.POSIXct(c("2024-03-06 14:30", NA, "2024-07-01 00:00"), tz = "Europe/Stockholm"),
  id = 1:3
)
saveRDS(people, "people.rds")
tibble <- structure(people, class = c("tbl_df", "tbl", "data.frame"))
fit <- lm(mpg ~ wt, mtcars[1:4, ])
twice <- function(x) 2 * x
save(fit, tibble, twice, file = "one.RData", compress = "xz")
cars <- mtcars[1:4, c("mpg", "wt")]
grid <- matrix(1:4, 2, dimnames = list(NULL, c("a", "b")))
save(people, cars, grid, file = "several.RData", compress = "bzip2")
save(cars, file = "old.RData", version = 2, compress = FALSE)
saveRDS(fit$coefficients, "vector.rds")
saveRDS(1:2e9, "endless.rds")
odd <- data.frame(y = c(1, 2, 3), g = addNA(factor(c("a", NA, "b"))), row.names = 1947:1949)
odd$z <- scale(odd$y)
odd$m <- cbind(4:6, 7:9)
series <- ts(cbind(a = c(1, 2), b = c(3, 4)), start = 2000, frequency = 260)
save(odd, series, file = "odd.RData")
two <- data.frame(x = 1:2)
big <- two; big$id <- structure(c(5e-324, 1e-323), class = "integer64")
parts <- two; parts$day <- strptime(c("2024-01-02", "2024-01-03"), "%Y-%m-%d", "UTC")
lists <- two; lists$tags <- list(1, 2:3)
twins <- data.frame(y = 1:2, y = 3:4, check.names = FALSE)
marked <- two; marked$q <- structure(c(1, 99), na_values = 99, class = c("haven_labelled_spss", "haven_labelled"))
save(two, big, parts, lists, twins, marked, file = "unknown.RData")
# Texts that name no encoding, as R on Windows wrote them before version 4.2.
native <- function(text, encoding) {
  bytes <- rawToChar(iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]])
  setNames(data.frame(factor(bytes), bytes), c(bytes, "text"))
}
saved <- serialize(native("서울", "CP949"), NULL)
saved[19:23] <- charToRaw("CP949")  # in place of the header's "UTF-8"
writeBin(saved, "cp949.rds")
saveRDS(native("Umeå", "latin1"), "latin1.rds", version = 2)
