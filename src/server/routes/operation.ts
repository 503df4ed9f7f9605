import { createRoute, z } from '@hono/zod-openapi';
import manifest from '../../../package.json' with { type: 'json' };
import { createScalarMetric, formatMetrics } from '../metrics.js';
import type { RouteRegistrar } from '../services.js';

const HealthSchema = z.object({ status: z.literal('ok'), version: z.string(), keyRequired: z.boolean() });

const healthRoute = createRoute({
  method: 'get',
  path: '/health',
  summary: 'Health check',
  security: [],
  responses: {
    200: { description: 'The server is running', content: { 'application/json': { schema: HealthSchema } } },
  },
});

const metricsRoute = createRoute({
  method: 'get',
  path: '/metrics',
  summary: 'Metrics for Prometheus',
  responses: { 200: { description: 'The metrics', content: { 'text/plain': { schema: z.string() } } } },
});

export const addOperationRoutes: RouteRegistrar = (app, { settings, metrics, pool, feeds }) => {
  const { version, description } = manifest;
  const keyRequired = settings.keys.size > 0;

  app.openapi(healthRoute, (c) => c.json({ status: 'ok' as const, version, keyRequired }));

  app.openapi(metricsRoute, (c) => {
    const { hits, misses } = feeds.loader.cache.counts;
    const text = formatMetrics([
      ...metrics.all,
      createScalarMetric('unhusk_tasks_waiting', 'Tasks waiting for a worker thread', pool.waitingCount),
      createScalarMetric('unhusk_cache_hits_total', 'Feeds and items served from the cache', hits),
      createScalarMetric('unhusk_cache_misses_total', 'Feeds and items requested from their sites', misses),
      createScalarMetric(
        'process_resident_memory_bytes',
        'Resident memory of all threads',
        process.memoryUsage.rss(),
      ),
    ]);
    return c.text(text, 200, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' });
  });

  app.openAPIRegistry.registerComponent('securitySchemes', 'key', { type: 'http', scheme: 'bearer' });
  app.doc31('/openapi.json', {
    openapi: '3.1.0',
    info: { title: 'Unhusk', version, description },
    servers: settings.publicUrl ? [{ url: settings.publicUrl.replace(/\/$/, '') }] : undefined,
    security: keyRequired ? [{ key: [] }] : [],
  });
};
