// The reference tus server for Node, which bench/tus.py measures against. Usage: node server.js FOLDER
import { FileStore } from "@tus/file-store";
import { Server } from "@tus/server";

const datastore = new FileStore({ directory: process.argv[2] });
const server = new Server({ path: "/uploads", datastore }).listen(0, "127.0.0.1", () => {
  console.log(server.address().port);
});
