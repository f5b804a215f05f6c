# Writes the simulated inputs, and what edgeR and limma make of them. Run it in this folder.
library(edgeR)
set.seed(1)
save_table <- function(x, name) write.table(x, name, sep = "\t", quote = FALSE, col.names = NA)

means <- outer(exp(rnorm(120, 3, 2)), c(1, 2, 0.5, 1, 3, 1))
means[1:15, 4:6] <- 8 * means[1:15, 4:6]
counts <- matrix(rnbinom(720, mu = means, size = 5), 120, dimnames = list(paste0("g", 1:120), paste0("s", 1:6)))
counts[20:40, ] <- round(counts[20:40, ] * runif(126, 0.9, 1.1), 2)
save_table(counts, "counts.tsv")
# Groups of two give the filter the number of samples that exprbench asks for here.
kept <- DGEList(counts)[filterByExpr(counts, group = rep(1:3, 2)), , keep.lib.sizes = FALSE]
save_table(round(cpm(calcNormFactors(kept), log = TRUE), 9), "log_cpm.tsv")

logs <- round(log2(counts[1:60, ] + 1), 1)
logs[c(3, 70, 71, 200)] <- NA
save_table(logs, "logs.tsv")
save_table(round(normalizeQuantiles(logs), 9), "quantiles.tsv")

x <- matrix(c(1:23 / 2, NA), 4, dimnames = list(c("TP53", "ESR1", "EGFR", "MYC"), paste0("s", 1:6)))
y <- factor(rep(c("a", "b"), 3))
cohort <- list(x = unname(t(x)), y = y, genes = data.frame(symbol = rownames(x)))
clinic <- data.frame(ill = rev(y == "b"), row.names = rev(colnames(x)))
whole <- `storage.mode<-`(x * 2, "integer")
frame <- as.data.frame(x)
save(x, cohort, clinic, whole, frame, file = "objects.rda")
probes <- `rownames<-`(x, paste0(1:4, "_at"))
saveRDS(Biobase::ExpressionSet(
  probes,
  Biobase::AnnotatedDataFrame(data.frame(kind = y, row.names = colnames(x))),
  Biobase::AnnotatedDataFrame(data.frame(symbol = rownames(x), row.names = rownames(probes)))
), "expression_set.rds")

library(SummarizedExperiment)
about <- DataFrame(kind = y, row.names = colnames(x))
se <- SummarizedExperiment(list(tpm = probes * 3, counts = probes), colData = about, rowData = DataFrame(symbol = rownames(x)))
ranged <- SummarizedExperiment(list(unname(x)), colData = about, rowRanges = setNames(GRanges("1", IRanges(1:4, 9)), rownames(x)))
listed <- SummarizedExperiment(list(x), colData = about, rowRanges = split(GRanges("1", IRanges(1:4, 9)), factor(rownames(x), rownames(x))))
sparse <- Matrix::Matrix(x, sparse = TRUE)
dge <- DGEList(replace(x, 24, 0), samples = data.frame(kind = y))
save(se, ranged, listed, sparse, dge, about, file = "bioconductor.rda")
