# Writes the files in this folder: Rscript make.R
set.seed(1)
y <- rep(0:1, c(19, 11))
x <- matrix(rnorm(30 * 60), 30) + 0.5 * rnorm(30)
x[, 1:6] <- x[, 1:6] + y
x <- round(sweep(x, 2, seq(0.5, 2, length.out = 60), "*") + 7, 2)
save <- function(x, file) write.table(x, file, sep = "\t", row.names = FALSE, col.names = FALSE)
save(cbind(y, x), "input.tsv")
lambda <- c(0.2, 0.05, 0.01)
rows <- lapply(c(0.1, 0.5, 1), function(alpha) {
  fit <- glmnet::glmnet(x, y, family = "binomial", alpha = alpha, lambda = lambda, thresh = 1e-14)
  cbind(alpha, lambda, round(t(as.matrix(coef(fit))), 6))
})
save(do.call(rbind, rows), "coefficients.tsv")
cat(format(packageVersion("glmnet")), "\n")
