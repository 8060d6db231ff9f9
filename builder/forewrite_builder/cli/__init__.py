"""The `forewrite` command: its options, its subcommands and what it prints."""
