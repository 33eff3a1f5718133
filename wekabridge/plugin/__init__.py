"""The Weka package: thin Java classes, and the Python worker that they talk to."""
