"""AutoRouter's experts, and the router between them."""
