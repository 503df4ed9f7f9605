FROM node:26-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:26-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY scrapers scrapers
RUN mkdir /data && chown node /data
USER node
# Holds the cache and the site patterns installed by `patterns update`.
VOLUME /data
ENV XDG_CACHE_HOME=/data XDG_DATA_HOME=/data UNHUSK_HOST=0.0.0.0 UNHUSK_PORT=8080
EXPOSE 8080
HEALTHCHECK CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.UNHUSK_PORT}/health`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/cli.js"]
CMD ["serve"]
