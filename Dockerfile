# docker build -t labelsieve:0.1.0 .
# docker build -t labelsieve-training:0.1.0 --target training .

ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS serving-packages
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY models models
COPY service service
COPY client client
RUN python -m venv /opt/labelsieve \
    && /opt/labelsieve/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM serving-packages AS training-packages
# On Linux, PyPI's PyTorch brings the CUDA libraries with it. The driver comes from the node.
RUN /opt/labelsieve/bin/pip install --no-cache-dir --constraint constraints.txt ".[train]"

FROM ${BASE} AS runtime
# LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /tmp --no-create-home labelsieve
ENV PATH=/opt/labelsieve/bin:$PATH \
    HOME=/tmp \
    PYTHONDONTWRITEBYTECODE=1 \
    ORT_DISABLE_TELEMETRY=1 \
    HF_HUB_DISABLE_TELEMETRY=1
USER 10001:10001
ENTRYPOINT ["labelsieve"]

FROM runtime AS training
COPY --from=training-packages /opt/labelsieve /opt/labelsieve
# GKE mounts the driver at this path.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib64
CMD ["train", "--help"]

FROM runtime AS serving
COPY --from=serving-packages /opt/labelsieve /opt/labelsieve
# On this address the service starts only with a key, or with LABELSIEVE_ALLOW_UNAUTHENTICATED=true.
ENV LABELSIEVE_HOST=0.0.0.0
EXPOSE 8000 50051
CMD ["serve"]
