"""Players that the agent is measured against."""
