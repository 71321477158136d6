"""The operations, each of which turns a store and a request into a Plan."""
