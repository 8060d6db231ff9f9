"""Step 3: from blocks of text to streams of token ids."""
