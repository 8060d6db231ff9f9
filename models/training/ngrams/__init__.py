"""From text and estimates to the counts of one model."""
