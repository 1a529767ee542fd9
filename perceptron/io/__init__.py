"""File input and output: tables, saved runs and exports."""
