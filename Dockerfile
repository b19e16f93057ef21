FROM python:3.11.14-slim-bookworm AS base

FROM base AS build
RUN python -m venv /opt/tether
COPY . /source
RUN --mount=type=cache,target=/root/.cache/pip \
    /opt/tether/bin/pip install -c /source/constraints.txt /source

FROM base
# Reads scanned pages. English comes with it.
RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-kat tesseract-ocr-rus \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home --shell /usr/sbin/nologin tether
COPY --from=build /opt/tether /opt/tether
ENV PATH=/opt/tether/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/tether
EXPOSE 8080
ENTRYPOINT ["tether"]
CMD ["api", "--host", "0.0.0.0"]
