"""Videos, collections and the site."""
