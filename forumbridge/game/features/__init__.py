"""One module for each subject of the game, with its results, commands and tags."""
