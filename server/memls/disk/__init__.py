"""Everything that touches the file system or the network."""
