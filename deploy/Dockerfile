# Build from the project's root: docker build -f deploy/Dockerfile .
FROM python:3.13-slim

COPY pyproject.toml README.md requirements.txt /src/
COPY forumbridge /src/forumbridge
COPY rules /src/rules
COPY storage /src/storage
RUN pip install --no-cache-dir --constraint /src/requirements.txt /src \
    && rm -rf /src \
    && useradd --system --uid 10001 --no-create-home forumbridge \
    && install -d -o forumbridge -m 0700 /data

USER forumbridge
ENV FORUMBRIDGE_HOME=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=60s --timeout=10s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["forumbridge"]
CMD ["serve", "--host", "0.0.0.0"]
