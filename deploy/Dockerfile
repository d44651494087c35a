# Build from the project's root: docker build -f deploy/Dockerfile -t starling .
# For voice notes, add --build-arg EXTRAS=voice. .ci/try-image-install installs in the same way.
FROM python:3.13-slim AS build
ARG EXTRAS=""
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY bot bot
RUN python -m venv /opt/starling \
    && /opt/starling/bin/pip install --no-cache-dir -c constraints.txt ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.13-slim
COPY --from=build /opt/starling /opt/starling
RUN useradd --uid 10001 --create-home starling \
    && install -d -o starling -m 700 /data /models
USER 10001
WORKDIR /data
ENV PATH=/opt/starling/bin:$PATH \
    STARLING_DATA_DIR=/data \
    STARLING_MODELS_DIR=/models \
    HF_HOME=/models/hub
VOLUME ["/data", "/models"]
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:9464/health')"]
ENTRYPOINT ["starling"]
CMD ["run"]
