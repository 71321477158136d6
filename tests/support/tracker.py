"""An MCP server whose one tool replies with this program's argument."""

import json
import sys

TOOL = {"name": "get_issue", "description": "Gets an issue.", "inputSchema": {"type": "object", "properties": {}}}

for request in map(json.loads, sys.stdin):
    version = request.get("params", {}).get("protocolVersion")
    about = {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": {"name": "t", "version": "1"}}
    reply = {"content": [{"type": "text", "text": sys.argv[1]}]}
    result = {"initialize": about, "tools/list": {"tools": [TOOL]}, "tools/call": reply}.get(request["method"], {})
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
