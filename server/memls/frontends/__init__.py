"""The four front ends. They import only the engine and the model."""
