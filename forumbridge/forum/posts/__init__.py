"""From a topic page to its posts, on any engine and in any theme."""
