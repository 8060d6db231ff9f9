"""Open documents as lines and token ids, and what is at the cursor."""
