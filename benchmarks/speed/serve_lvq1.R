# For each line "REPEATS STEPS RATE", print the processor seconds of the fits, and the test rows' classes.
numbers <- function(name) readBin(name, "double", file.size(name) / 8)
y <- factor(numbers("y"))
x <- matrix(numbers("x"), nrow = length(y), byrow = TRUE)
rows <- function(name) matrix(numbers(name), ncol = ncol(x), byrow = TRUE)
start <- list(x = rows("start"), cl = factor(numbers("start_y")))
x_test <- rows("x_test")
set.seed(0)
input <- file("stdin", "r")
while (length(asked <- scan(input, nlines = 1, quiet = TRUE))) {
  taken <- system.time(for (i in 1:asked[1]) book <- class::lvq1(x, y, start, niter = asked[2], alpha = asked[3]))
  cat(taken[["user.self"]] + taken[["sys.self"]], as.character(class::lvqtest(book, x_test)), "\n")
  flush(stdout())
}
