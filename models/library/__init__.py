"""Finding videos, and what is shown with them."""
