"""Players from users' files. Each runs in its own process, so that it cannot stop the game."""
