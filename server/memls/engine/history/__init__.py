"""The past of notes: keeping the record in step, and `log`, `blame` and `restore` on it and on git."""
