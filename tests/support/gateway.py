"""A proxy in front of the S3 server, which counts requests and lets a test refuse some."""

import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STATUS = {"AccessDenied": 403, "QuotaExceeded": 400, "NotImplemented": 501}


class Gateway:
    def __init__(self, s3):
        """`rule(method, path, size)` gives the code with which to refuse a request, or nothing."""
        self.rule = lambda method, path, size: None
        self.requests = []
        gateway = self

        class Relay(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def relay(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                gateway.requests.append((self.command, self.path))
                if code := gateway.rule(self.command, self.path, len(body)):
                    content = f"<Error><Code>{code}</Code></Error>".encode()
                    status, headers = STATUS[code], [("Content-Length", len(content))]
                else:
                    status, headers, content = _ask(s3.port, self, body)
                self.send_response_only(status)
                for header in headers:
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(b"" if self.command == "HEAD" else content)

            do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Relay)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.05], daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()


def _ask(port, request, body):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request(request.command, request.path, body, dict(request.headers))
    answer = connection.getresponse()
    content = answer.read()
    connection.close()
    headers = [header for header in answer.getheaders() if header[0] != "Transfer-Encoding"]
    return answer.status, [*headers, *([("Content-Length", len(content))] if answer.chunked else [])], content
