"""Step 2: which lines and which words are used."""
