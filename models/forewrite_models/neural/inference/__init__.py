"""The worker process, which runs the network and searches it for words."""
