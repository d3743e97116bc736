# Usage: Rscript glasso_fast.R SAMPLES EDGES PENALTY...
# Writes one line "step row column" per edge and prints the CPU seconds, correlations included.
arguments <- commandArgs(trailingOnly = TRUE)
samples <- as.matrix(read.table(arguments[1]))
penalties <- as.numeric(arguments[-(1:2)])
library(glassoFast)

seconds <- system.time({
  correlations <- cor(samples)
  fits <- lapply(penalties, function(penalty) glassoFast(correlations, penalty)$wi)
})
edges <- which(simplify2array(fits) != 0, arr.ind = TRUE)[, c(3, 1, 2)] - 1
write.table(edges, arguments[2], row.names = FALSE, col.names = FALSE)
cat(seconds[["user.self"]] + seconds[["sys.self"]])
