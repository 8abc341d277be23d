"""What both the web app and the worker need. Neither imports the other."""
