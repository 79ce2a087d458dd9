"""An OpenAI-compatible server on this machine that answers, or fails, as it is told to."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

KEY = "sk-test-0123456789"


def answer(text, reason="stop"):
    return 200, {}, {"choices": [{"message": {"content": text}, "finish_reason": reason}]}


def serving(monkeypatch, usual):
    """Gives the replies in its `script`, then `usual(request)`. Waits are recorded, not slept."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            httpd.requests.append((self.headers, body))
            step = httpd.script.pop(0) if httpd.script else httpd.usual(body)
            if step == "hang":
                closing.wait(10)
                return
            status, headers, content = step
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(content).encode())

        def log_message(self, *_):
            pass

    httpd, closing = ThreadingHTTPServer(("127.0.0.1", 0), Handler), threading.Event()
    httpd.url = f"http://127.0.0.1:{httpd.server_port}/v1"
    httpd.script, httpd.requests, httpd.waits, httpd.usual = [], [], [], usual
    clock = SimpleNamespace(**vars(time) | {"sleep": httpd.waits.append})
    for module in "openai._base_client", "dreamcoder.coders.llm.server":
        monkeypatch.setattr(f"{module}.time", clock)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
    yield httpd
    closing.set()
    httpd.shutdown()
    httpd.server_close()
