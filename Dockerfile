FROM debian:bookworm-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates ffmpeg python3 python3-venv redis-server tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home onereel \
    && install -d -m 700 -o onereel /data

WORKDIR /opt/onereel
COPY . .
# The image has no git history to take its version from, so a build may name one.
ARG SETUPTOOLS_SCM_PRETEND_VERSION
RUN PIP_NO_CACHE_DIR=1 scripts/setup

USER onereel
ENV PATH=/opt/onereel/.venv/bin:$PATH ONEREEL_DATA_DIR=/data HOST=0.0.0.0
# A killed consumer leaves its processes for PID 1 to reap. With -s, tini also works under another init.
ENTRYPOINT ["tini", "-s", "--"]
CMD ["onereel", "run"]
