"""Choosing between models: anova, train and test splits, cross-validation."""
