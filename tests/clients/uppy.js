// Uploads a file with Uppy and prints what happened. Usage: node uppy.js FILE TUS_OPTIONS_AS_JSON
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import Uppy from "@uppy/core";
import Tus from "@uppy/tus";

const requests = [];
const uppy = new Uppy({ meta: { visibility: "private" } }).use(Tus, {
  ...JSON.parse(process.argv[3]),
  onAfterResponse(request, response) {
    requests.push([request.getMethod(), response.getStatus()]);
    console.error(...requests.at(-1));
  },
});
const data = readFileSync(process.argv[2]);
uppy.addFile({ name: basename(process.argv[2]), data: Object.assign(data, { size: data.length }) });

const { successful } = await uppy.upload();
console.log(JSON.stringify({ url: successful[0]?.uploadURL, requests }));
process.exit(successful.length ? 0 : 1);
