"""Labels by position, and the page that collects them."""
