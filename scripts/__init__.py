"""Scripts that build and measure wekabridge. They are not installed."""
