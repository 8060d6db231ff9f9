"""Models as other tools hold them: ARPA files and tables of counts."""
