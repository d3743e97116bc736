# Usage: Rscript bdgraph.R FUNCTION SAMPLES GRAPH. Writes the edges of probability over one half
# to GRAPH, and prints the CPU seconds of the fit.
arguments <- commandArgs(trailingOnly = TRUE)
samples <- scale(as.matrix(read.table(arguments[2])))
sampler <- getExportedValue("BDgraph", arguments[1])
set.seed(1)
used <- system.time(
  fit <- sampler(samples, iter = 5000, g.prior = 2 / ncol(samples), cores = 1, verbose = FALSE)
)
write.table(1 * (fit$p_links > 0.5), arguments[3], row.names = FALSE, col.names = FALSE)
cat("\n", used[["user.self"]] + used[["sys.self"]], "\n")
