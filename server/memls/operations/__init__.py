"""One operation per module: a store and a request give a Plan."""
