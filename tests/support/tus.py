"""The requests of the tus protocol, one at a time, including ones that break off."""

import random
import socket
from base64 import b64encode

from tests.support.waiting import wait_for

VERSION = {"Tus-Resumable": "1.0.0"}
BYTES = {**VERSION, "Content-Type": "application/offset+octet-stream"}
MIB = 2**20


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)


def metadata(**values):
    encoded = {key: text if isinstance(text, bytes) else text.encode() for key, text in values.items()}
    return ",".join(f"{key} {b64encode(value).decode()}" for key, value in encoded.items())


class Tus:
    def __init__(self, site, port=None):
        self.site, self.api = site, site.api
        self.port = port or site.port
        self.url = f"http://127.0.0.1:{self.port}/uploads"

    def post(self, length, **values):
        size = {"Upload-Defer-Length": "1"} if length is None else {"Upload-Length": str(length)}
        return self.api.post(self.url, headers={**VERSION, **size, "Upload-Metadata": metadata(**values)})

    def create(self, length, **values):
        response = self.post(length, **values)
        assert response.status_code == 201, response.text
        return response.headers["Location"].rpartition("/")[2]

    def head(self, upload_id):
        return self.api.head(f"{self.url}/{upload_id}", headers=VERSION)

    def offset(self, upload_id):
        return int(self.head(upload_id).raise_for_status().headers["Upload-Offset"])

    def patch(self, upload_id, offset, data, headers=None):
        headers = {**BYTES, "Upload-Offset": str(offset), **(headers or {})}
        return self.api.patch(f"{self.url}/{upload_id}", headers=headers, content=data)

    def send(self, upload_id, offset, data, headers=None):
        response = self.patch(upload_id, offset, data, headers)
        assert response.status_code == 204, response.text
        assert int(response.headers["Upload-Offset"]) == offset + len(data)

    def delete(self, upload_id):
        return self.api.delete(f"{self.url}/{upload_id}", headers=VERSION)

    def begin(self, request_line, length, data, headers):
        """A request that promises `length` bytes and sends `data`. The caller closes the connection."""
        headers = {
            **BYTES,
            "Host": "127.0.0.1",
            "Authorization": f"Bearer {self.site.token}",
            "Content-Length": length,
            "Expect": "100-continue",
            **headers,
        }
        lines = [f"{request_line} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=30)
        connection.sendall("\r\n".join(lines).encode())
        assert status_on(connection) == 100
        connection.sendall(data)
        return connection

    def begin_patch(self, upload_id, offset, length, data, headers=None):
        return self.begin(
            f"PATCH /uploads/{upload_id}", length, data, {"Upload-Offset": offset, **(headers or {})}
        )

    def wait_until_recorded(self, upload_id, count):
        """Looks in the database, because HEAD would end the request that is under way."""
        query = "SELECT 1 FROM uploads WHERE id = %s AND received >= %s"
        wait_for(lambda: self.site.sql(query, upload_id, count), what=f"{count} bytes to be recorded")

    def videos(self, video_id):
        return self.site.sql("SELECT processing_status, size FROM videos WHERE id = %s", video_id)

    def original(self, video_id):
        return self.api.get(f"/api/videos/{video_id}/original").raise_for_status().content


def status_on(connection):
    return int(connection.recv(65536).split()[1])


def pieces_left(site, upload_id, s3=None):
    """Whatever storage holds of an upload, apart from a finished file."""
    if bucket := site.env.get("S3_BUCKET"):
        tails = [key for key in s3.keys(bucket) if key.startswith("incoming/") and upload_id in key]
        return tails + s3.multiparts(bucket, f"videos/{upload_id}/original")
    return list(site.data.glob(f"storage/incoming/*{upload_id}*"))
