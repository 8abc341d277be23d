// An HTTPS proxy that caps requests. Usage: node proxy.js PORT UPSTREAM_PORT CAP PEM_FILE
import { readFileSync } from "node:fs";
import { request as forward } from "node:http";
import { createServer } from "node:https";

const [port, upstreamPort, cap] = process.argv.slice(2).map(Number);
const pem = readFileSync(process.argv[5]);

createServer({ key: pem, cert: pem }, (request, response) => {
  if (request.headers["content-length"] > cap) {
    return request.resume().on("end", () => response.writeHead(413).end("Request Entity Too Large"));
  }
  const headers = { ...request.headers, "x-forwarded-proto": "https", "x-forwarded-for": "127.0.0.1" };
  const target = { host: "127.0.0.1", port: upstreamPort, method: request.method, path: request.url, headers };
  const upstream = forward(target, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
  request.pipe(upstream.on("error", () => response.headersSent || response.writeHead(502).end()));
}).listen(port, "127.0.0.1");
