// Uploads a file with tus-js-client and prints what happened. Usage: node upload.js FILE OPTIONS_AS_JSON
import { createReadStream } from "node:fs";
import { PassThrough } from "node:stream";
import { Upload } from "tus-js-client";

const { stopAfter, terminate, ...options } = JSON.parse(process.argv[3]);
const file = createReadStream(process.argv[2]);
const requests = [];

function report() {
  console.log(JSON.stringify({ url: upload.url, requests }));
  process.exit();
}

const upload = new Upload(options.uploadLengthDeferred ? file.pipe(new PassThrough()) : file, {
  ...options,
  onAfterResponse(request, response) {
    requests.push([request.getMethod(), response.getStatus()]);
    console.error(...requests.at(-1));
  },
  onChunkComplete(_, accepted) {
    if (accepted >= stopAfter) upload.abort(terminate).then(report);
  },
  onSuccess: report,
  onError(error) {
    console.error(error.message);
    process.exit(1);
  },
});
upload.start();
