"""The formats that a library reads or writes for us, each as an Arrow table."""
