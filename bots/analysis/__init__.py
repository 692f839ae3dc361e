"""Understanding a game: its audit, its negotiations and their properties, and the pages."""
