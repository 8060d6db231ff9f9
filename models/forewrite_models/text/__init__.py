"""What a word is, and facts about words that need no model."""
