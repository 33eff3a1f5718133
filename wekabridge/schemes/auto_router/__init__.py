"""AutoRouter, its experts, and the router between them."""
