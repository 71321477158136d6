"""Which lines of memory came from outside a conversation: from a web page, a search, a download or an MCP reply."""
