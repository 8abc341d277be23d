"""Videos and the queue, as both pages and the API show them."""
