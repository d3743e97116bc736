# The defaults. A key in your own file, or after --config, replaces the same key here as a whole.
# config/README.md describes every key.
format_version: 1

seed: 1
replicates: 50 # the paper uses 1000
bayes_replicates: 10 # the Bayesian estimator runs on this many of them
block_size: auto

# The paper's study
samples: 20 # n
genes: [50, 100, 500] # p

scenarios:
  scale_free_09: { graph: scale_free, strength: 0.9, table: 1 }
  scale_free_07: { graph: scale_free, strength: 0.7, table: 2 }
  scale_free_05: { graph: scale_free, strength: 0.5, table: 3 }
  hub_09: { graph: hub, strength: 0.9, table: 4 }

transforms: [none, bernstein, szasz, bbh, mkz, { name: rescale, factor: 0.3 }]

protocols:
  described:
    - { estimator: mb, selector: ric_2016 }
  reconstructed:
    - estimator: mb
      selector: ric_2016
      scorer: shuffled_rates
      printed_tables: [1]
      transforms: [none, bernstein, szasz, bbh, mkz]
    - estimator: glasso
      selector: ric_2016
      scorer: shuffled_edges
      printed_tables: [2, 3, 4]
      transforms: [none, bernstein, szasz, bbh, mkz]
  fair:
    - { estimator: mb, selector: ric }
    - { estimator: mb, selector: path }
    - { estimator: bayes, selector: best_f, transforms: [none] }
    - { estimator: bayes, selector: fdr, transforms: [none] }
    - { estimator: bayes, selector: path, transforms: [none] }
    - { estimator: bayes, selector: path, scorer: calibration, transforms: [none] }

# Further studies, each built by its name
studies:
  robustness:
    bayes_replicates: 4
    samples: [20, 100]
    genes: 100
    scenarios:
      scale_free: { graph: scale_free }
      hub: { graph: hub }
      cluster: { graph: cluster }
    conditions:
      clean: {}
      batch_ordered: { defects: batch, transforms: [adjust] }
      batch_shuffled: { defects: { name: batch, shuffled: true }, transforms: [adjust] }
      drift: { defects: drift, transforms: [adjust] }
      lognormal: { defects: lognormal, transforms: [log] }
      heavy_tails: { defects: heavy_tails }
      outliers: { defects: outliers }
      counts: { defects: counts, transforms: [log, log_cpm] }
      smooth_signal: { defects: { name: smooth_signal, width: 0.02 } }
      smooth_noisy: { defects: { name: smooth_signal, width: 0.04, noise: 2 } }
    transforms:
      - none
      - bernstein
      - szasz
      - bbh
      - mkz
      - fourier
      - bernstein_cdf
      - szasz_cdf
      - bbh_cdf
      - mkz_cdf
      - nonparanormal
      - skeptic
      - auto_normal
      - rescale
    protocols:
      fair:
        - { estimator: mb, selector: ric }
        - { estimator: mb, selector: path }
        - { estimator: bayes, selector: best_f, transforms: [auto_normal, adjust, log_cpm] }
        - { estimator: bayes, selector: path, transforms: [auto_normal, adjust, log_cpm] }

# Your own expression tables, built by `snakemake networks`
tables: []
