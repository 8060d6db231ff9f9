"""Operations on whole models held in memory: load, merge, prune, import and export."""
