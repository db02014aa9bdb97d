"""PCA, and the regressions on components: PCR and PLS."""
