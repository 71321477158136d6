"""Reading an index: its rows, its prose and its budget."""
