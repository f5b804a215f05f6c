# Usage: Rscript peers.R TASK FOLDER. See external.py for the files in the folder.
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[2])
needs <- function(package) if (!suppressMessages(requireNamespace(package, quietly = TRUE))) quit(status = 3)
numbers <- function(name) readBin(name, "double", file.size(name) / 8)
if (file.exists("y")) {
  y <- numbers("y")
  genes <- matrix(numbers("X"), ncol = length(y))
}

work <- switch(arguments[1],
  moderated_t = {
    needs("limma")
    function() limma::eBayes(limma::lmFit(genes, cbind(1, y)))$t[, 2]
  },
  quantiles = {
    needs("limma")
    function() limma::normalizeQuantiles(genes)
  },
  combat = {
    needs("sva")
    function() sva::ComBat(genes, y)
  },
  wang = {
    needs("GOSemSim")
    suppressMessages(library(GOSemSim))
    terms <- sprintf("GO:%07d", numbers("terms"))
    data <- godata(ont = "BP")
    # Give it our graph, as its own has another date and further relations.
    termSim("GO:0008152", "GO:0009987", data, "Wang")
    edges <- matrix(numbers("edges"), nrow = 3)
    assign("gotbl", envir = .GOSemSimEnv, data.frame(
      go_id = sprintf("GO:%07d", edges[1, ]), parent = sprintf("GO:%07d", edges[2, ]),
      relationship = ifelse(edges[3, ] == 1, "is_a", "part_of"), Ontology = "BP"
    ))
    function() {
      rm(list = ls(.SemSimCache), envir = .SemSimCache)
      termSim(terms, terms, data, "Wang")
    }
  }
)

times <- c()
while (length(times) < 3 && sum(times) < 1.5) times <- c(times, sum(system.time(result <- work())[1:2]))
writeBin(c(min(times), as.double(result)), "answer")
