"""The only code that touches JPype."""
