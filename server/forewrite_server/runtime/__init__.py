"""The one thread that does the work, and the processes that take slow jobs from it."""
