"""The steps that the operations on notes share."""
