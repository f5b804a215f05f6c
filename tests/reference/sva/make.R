# Writes the files in this folder: Rscript make.R
set.seed(1)
batch <- rep(1:3, c(4, 9, 6))
genes <- 40
shift <- matrix(rnorm(genes * 3, rep(c(0, 2, -1), each = genes), 0.7), genes)
spread <- matrix(exp(rnorm(genes * 3, rep(c(0, 0.5, -0.5), each = genes), 0.4)), genes)
values <- round(runif(genes, 5, 11) + shift[, batch] + spread[, batch] * rnorm(genes * length(batch)), 3)
values[genes, batch == 2] <- 7 # constant in one batch
save <- function(x, file) write.table(cbind(batch, t(x)), file, sep = "\t", row.names = FALSE, col.names = FALSE)
save(values, "input.tsv")
save(round(sva::ComBat(values, batch), 7), "adjusted.tsv")
cat(format(packageVersion("sva")), "\n")
