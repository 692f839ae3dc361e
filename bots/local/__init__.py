"""Games on this machine: the referee, its two paces, and the record."""
