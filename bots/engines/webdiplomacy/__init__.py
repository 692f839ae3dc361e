"""webDiplomacy's HTTP interface for bots, with its current read routes or its older ones."""
