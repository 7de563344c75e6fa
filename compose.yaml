# A team's installation on one host. docs/deployment.md explains it.
name: garyeo

x-garyeo: &garyeo
  build:
    context: .
    args:
      TORCH_INDEX: ${TORCH_INDEX:-}
  environment:
    GARYEO_URL: https://${GARYEO_DOMAIN:?Set GARYEO_DOMAIN in .env}
    # Only the proxy can reach the web servers, as they publish no port.
    GARYEO_PROXY: "*"
    DATABASE_URL: postgres://garyeo@database/garyeo
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://broker:6379/0
  volumes:
    - data:/data
  depends_on:
    database:
      condition: service_healthy
    broker:
      condition: service_started
  init: true
  restart: unless-stopped
  stop_grace_period: 30s

services:
  proxy:
    image: caddy:2
    environment:
      GARYEO_DOMAIN: ${GARYEO_DOMAIN}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

  web:
    <<: *garyeo
    command: [web, --host, 0.0.0.0]
    deploy:
      replicas: 2
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      start_period: 1m

  worker:
    <<: *garyeo
    command: [worker]

  gpu-worker:
    <<: *garyeo
    profiles: [gpu]
    command: [worker, --gpu, "0"]
    gpus: all

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: garyeo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, garyeo]
      interval: 5s
    shm_size: 256mb
    restart: unless-stopped

  # It carries only reminders of jobs, so it keeps nothing.
  broker:
    image: redis:8
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes:
  certificates:
  data:
  database:
