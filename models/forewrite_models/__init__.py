"""What a model is: words and prose, the file format, smoothing, adapting and ranking."""
