"""Writing a Plan to disk: the gate, the lock and the journal."""
