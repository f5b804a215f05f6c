# Writes one table per case. Run in this folder: Rscript make.R
library(limma)
set.seed(1)
class <- rep(0:1, c(5, 4))

write_case <- function(name, spread, edit = identity) {
  values <- matrix(rnorm(length(spread) * length(class)), ncol = length(class)) * spread
  values <- edit(round(7 + values + outer(rnorm(length(spread)), class), 2))
  colnames(values) <- paste0("class", class, "_", seq_along(class))
  fit <- suppressWarnings(eBayes(lmFit(values, cbind(1, class))))
  table <- data.frame(values, t = fit$t[, 2], p = fit$p.value[, 2], df_total = fit$df.total,
                      df_prior = fit$df.prior, s2_prior = fit$s2.prior)
  write.table(table, paste0(name, ".tsv"), sep = "\t", quote = FALSE, row.names = FALSE)
}

write_case("unequal_variances", exp(rnorm(30, sd = 0.7)))
write_case("infinite_prior", rep(1, 30), function(values) {
  residuals <- t(lm.fit(cbind(1, class), t(values))$residuals)
  round(values - residuals + residuals / apply(residuals, 1, sd) * runif(30, 0.9, 1.1), 2)
})
write_case("constant_genes", exp(rnorm(30, sd = 0.7)), function(values) {
  values[1:3, ] <- 4
  values
})
write_case("mostly_constant", exp(rnorm(12, sd = 0.7)), function(values) {
  values[1:8, ] <- 0
  values
})
write_case("one_gene", 1)
