"""The five stages. Each turns one replicate's records into its next record."""
