"""The pages, figures and tables that the commands write."""
