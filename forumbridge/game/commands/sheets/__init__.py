"""Creating and changing sheets: their values, health, experience, and a topic's NPCs."""
