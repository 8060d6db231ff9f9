"""An optional transformer that advises the predictor from a process of its own.

Only `checkpoint`, `graph`, `network` and `pieces` import the packages of the `neural` extra.
"""
