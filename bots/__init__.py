"""Where the agent plays: the command, the local referee and the other players."""
