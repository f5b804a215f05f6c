# Writes log_odds.tsv: Rscript make.R
input <- as.matrix(read.table("../glmnet/input.tsv"))
x <- t(input[, -1])
fit <- pamr::pamr.train(list(x = x, y = factor(input[, 1])))
rows <- sapply(c(0, 0.7, 1.5), function(threshold) {
  chance <- pamr::pamr.predict(fit, x, threshold, type = "posterior")
  c(threshold, round(log(chance[, 2] / chance[, 1]), 7))
})
write.table(t(rows), "log_odds.tsv", sep = "\t", row.names = FALSE, col.names = FALSE)
cat(format(packageVersion("pamr")), "\n")
