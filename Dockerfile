FROM python:3.13-slim-trixie AS build
RUN python -m venv /opt/rollbook
WORKDIR /source
COPY requirements/bots.txt requirements/
RUN /opt/rollbook/bin/pip install --no-cache-dir --requirement requirements/bots.txt
COPY pyproject.toml README.md ./
COPY migrations migrations
COPY service service
RUN /opt/rollbook/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim-trixie
# For `rollbook backup` and `restore`. Keep its major version that of the database in docker-compose.yml.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /data rollbook \
    && install --directory --owner rollbook --group rollbook --mode 0700 /data
COPY --from=build /opt/rollbook /opt/rollbook
ENV PATH=/opt/rollbook/bin:$PATH PYTHONUNBUFFERED=1 ROLLBOOK_DATA_DIR=/data
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["rollbook"]
CMD ["serve", "--host", "0.0.0.0"]
