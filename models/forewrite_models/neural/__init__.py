"""An optional transformer that advises the predictor from a process of its own.

Only `setup` and `inference` import the packages of the `neural` extra.
"""
