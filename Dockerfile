# OpenReward hosting builds this file and expects the server on port 8080.
FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /app

COPY . .
RUN pip install . && useradd --system --uid 10001 fs-review
USER 10001

EXPOSE 8080
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/health', timeout=5)"]
# These limits fit the 4 GB that OpenReward gives an environment by default.
CMD ["python", "server.py", "--max-memory-mib", "2048", "--workers", "2"]
