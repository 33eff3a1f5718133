"""The one typing step: from a table of any source to typed columns."""
