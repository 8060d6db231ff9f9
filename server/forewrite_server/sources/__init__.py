"""Keeps the predictor's models and rules in step with their files."""
