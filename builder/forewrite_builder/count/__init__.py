"""Step 4: from token ids to counted shards."""
