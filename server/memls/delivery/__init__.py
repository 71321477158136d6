"""The catalogue from which a hook brings notes to an agent, without loading the engine."""
