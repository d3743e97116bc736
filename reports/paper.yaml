format_version: 1
seed: 1
replicates: 1000
bayes_replicates: 30
