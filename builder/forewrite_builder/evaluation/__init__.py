"""Measures models on text: by typing it through the predictor, and by the models' own scores."""
