"""The real MCP server in its own process, driven by the SDK's client."""

import json
import os
import sys
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters


class Tools:
    def __init__(self, client):
        self.client, self.heard = client, ""

    async def _call(self, name, arguments, fails):
        result = await self.client.call_tool(name, arguments)
        self.heard += result.model_dump_json()
        assert result.is_error == fails, result.content
        return result.content[0].text

    async def __call__(self, name, /, **arguments):
        return json.loads(await self._call(name, arguments, fails=False))

    async def refusal(self, name, /, **arguments):
        return await self._call(name, arguments, fails=True)


@asynccontextmanager
async def serving(project):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "memls", "mcp"], env=dict(os.environ), cwd=project.root
    )
    async with Client(command, read_timeout_seconds=60) as client:
        yield Tools(client)
