"""The language server, and the `forewrite-ls` command."""
