"""The command-line interface, with one module for each subcommand. Only the simulator imports Textual."""
