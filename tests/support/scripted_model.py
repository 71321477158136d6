"""A model on loopback that makes the tool calls it is given, in the wire formats of three vendors."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


class Model:
    def __init__(self, calls):
        self.waiting = list(calls)
        """Each is a tool's name and its arguments. Once all are made, the model says "Done"."""
        self.requests = []
        """Those of the main conversation. An agent also asks for titles and the like, without tools."""
        self.all_requests = []
        self.url = ""
        self.shown = ""
        """What the agent has printed for its user."""

    def next_call(self, request):
        self.all_requests.append(request)
        if _is_aside(request):
            return None
        self.requests.append(request)
        return self.waiting.pop(0) if self.waiting else None

    def heard(self, turn=-1):
        """Every string in one request but the descriptions of the tools, with the system prompt first."""
        request = self.requests[turn]
        keys = sorted(request.keys() - {"tools"}, key=lambda key: not key.startswith(("system", "instructions")))
        return "\n".join(_strings([request[key] for key in keys]))


def _is_aside(request):
    """Claude Code's search has one tool, which its vendor would run."""
    return all(tool.get("name") == "web_search" for tool in request.get("tools") or ())


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)


def _anthropic(call, number):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": f"msg_{number}",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": [],
        "usage": usage,
    }
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(call, number):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if call and isinstance(call[1], str):
        item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": call[0], "input": call[1]}
    elif call:
        namespace, _, name = call[0].rpartition(".")
        item = {"type": "function_call", "call_id": f"call_{number}", "name": name, "arguments": json.dumps(call[1])}
        item |= {"namespace": namespace} if namespace else {}
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{number}"}},
    ]


def _google(call, number):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


@contextmanager
def scripted_model(*calls, aside="Done."):
    """`aside` answers each request without tools, such as that for a search or for the summary of a page."""
    model = Model(calls)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            route = self.path.partition("?")[0]
            formats = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _google}
            events_for = next((events for end, events in formats.items() if route.endswith(end)), None)
            if route.endswith(":generateContent"):
                # Gemini CLI asks for a summary of the conversation without a stream.
                model.all_requests.append(request)
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(_google(None, 0)[0]).replace("Done.", aside).encode())
                return
            self.send_response(200 if events_for else 404)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            if not events_for:
                return
            for event in events_for(model.next_call(request), len(model.requests)):
                name = f"event: {event['type']}\n" if "type" in event else ""
                data = json.dumps(event).replace("Done.", aside) if _is_aside(request) else json.dumps(event)
                self.wfile.write(f"{name}data: {data}\n\n".encode())

        def log_message(self, *_):
            """The tests' output stays clean."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        model.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            server.shutdown()
