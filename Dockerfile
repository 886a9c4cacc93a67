FROM debian:trixie-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/quartel \
    && useradd --uid 10001 --home-dir /data --no-create-home quartel \
    && install --directory --owner quartel --group quartel --mode 700 /data
ENV PATH=/opt/quartel/bin:$PATH QUARTEL_DATA_DIR=/data

# Without their conditions, the requirements give a server on 64-bit ARM push and HEIC photos too.
COPY requirements.txt /src/
RUN sed -i 's/;.*//' /src/requirements.txt && pip install --no-cache-dir -r /src/requirements.txt
COPY . /src/
RUN pip install --no-cache-dir --no-deps /src

USER quartel
WORKDIR /data
VOLUME /data
EXPOSE 8000
# `serve` notes its address in that file. An upgrade's backup and migrations may take minutes.
HEALTHCHECK --start-period=15m --timeout=10s CMD ["python", "-c", \
    "import urllib.request as web; web.build_opener(web.ProxyHandler({})).open(open('local-address').read() + '/healthz')"]
CMD ["quartel", "serve", "--host", "0.0.0.0"]
