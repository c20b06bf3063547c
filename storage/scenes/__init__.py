"""What is kept of each topic's play: its fights, requests and posts."""
