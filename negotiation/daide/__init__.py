"""The DAIDE codec: its expressions, its names for the board, and its press."""
