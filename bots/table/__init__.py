"""The web table, where people play against the bots."""
