"""Step 1: from files, folders and archives to blocks of lines."""
