"""The one router: it scores every topic for each question of a message."""
