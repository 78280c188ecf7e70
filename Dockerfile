# This image has not been built. CI runs the steps that name VIRTUAL_ENV outside a container.
FROM python:3.13-slim
ENV VIRTUAL_ENV=/opt/mopsi MOPSI_HOME=/data PATH=/opt/mopsi/bin:$PATH

WORKDIR /usr/src/mopsi
COPY . .
RUN python -m venv "$VIRTUAL_ENV"
RUN "$VIRTUAL_ENV/bin/pip" install --no-cache-dir --only-binary :all: --constraint constraints.txt .

RUN useradd --uid 1000 --home-dir /data mopsi && install -d -m 700 -o mopsi -g mopsi /data
USER 1000
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=2m \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["mopsi", "serve", "--host", "0.0.0.0"]
