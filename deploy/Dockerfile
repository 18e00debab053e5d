# An image of an application on gyre. In the application's folder, beside the archive from `make package`:
#   docker build -t app .
ARG BASE_IMAGE=debian:bookworm-slim
ARG NPM_IMAGE=node:26-bookworm-slim

FROM ${BASE_IMAGE} AS runtime
# gyre trusts the system's certificate authorities, and has none of its own.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates tzdata \
 && rm -rf /var/lib/apt/lists/*
RUN --mount=type=bind,target=/context \
    tar --extract --strip-components=1 --directory=/usr/local --file /context/gyre-*-linux-x64.tar.gz
# For `#!/usr/bin/env node` tools.
ENV PATH=/usr/local/libexec/gyre:$PATH

# gyre has no package manager.
FROM ${NPM_IMAGE} AS packages
WORKDIR /srv/app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev && mkdir -p node_modules

FROM ${BASE_IMAGE} AS source
COPY . /srv/app
RUN rm -rf /srv/app/node_modules /srv/app/gyre-*-linux-x64.tar.gz

FROM runtime
WORKDIR /srv/app
COPY --from=packages /srv/app/node_modules node_modules
COPY --from=source /srv/app .
USER 65534:65534
ENV NODE_ENV=production
ENV PORT=8000
EXPOSE 8000
HEALTHCHECK CMD ["gyre", "--status=9464"]
# With no shell in between, SIGTERM reaches the supervisor. `docker stop` waits only 10 seconds.
CMD ["gyre", "--loops=auto", "--shed", "--watchdog", "--drain=8", "--metrics=9464", "server.js"]
