/** Histogram upper bounds. They range from extracting a posted page to a feed that reaches its deadline. */
const BUCKET_BOUNDS_SECONDS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 30, Infinity];

export interface Metric {
  name: string;
  type: 'counter' | 'gauge' | 'histogram';
  help: string;
  /** Values keyed by the suffix of the metric's name, such as `{route="/health"}`. */
  samples: Iterable<[string, number]>;
}

/** Request metrics. The `route` label is a route pattern, so clients cannot create new series. */
export class Metrics {
  /** The number of requests being processed. */
  inFlight = 0;
  readonly #requests = new Map<string, number>();
  readonly #durations = new Map<string, number>();

  recordRequest(route: string, status: number, durationSeconds: number): void {
    incrementSeries(this.#requests, `{route="${route}",status="${status}"}`, 1);
    for (const bound of BUCKET_BOUNDS_SECONDS) {
      const label = bound === Infinity ? '+Inf' : bound;
      incrementSeries(
        this.#durations,
        `_bucket{route="${route}",le="${label}"}`,
        Number(durationSeconds <= bound),
      );
    }
    incrementSeries(this.#durations, `_sum{route="${route}"}`, durationSeconds);
    incrementSeries(this.#durations, `_count{route="${route}"}`, 1);
  }

  get all(): Metric[] {
    return [
      { name: 'unhusk_requests_total', type: 'counter', help: 'Completed requests', samples: this.#requests },
      {
        name: 'unhusk_request_seconds',
        type: 'histogram',
        help: 'Request duration',
        samples: this.#durations,
      },
      createScalarMetric('unhusk_requests_in_flight', 'Requests in flight', this.inFlight),
    ];
  }
}

export function createScalarMetric(name: string, help: string, value: number): Metric {
  return { name, type: name.endsWith('_total') ? 'counter' : 'gauge', help, samples: [['', value]] };
}

/** Serializes `metrics` in the Prometheus text format. */
export function formatMetrics(metrics: Metric[]): string {
  const lines = metrics.flatMap(({ name, type, help, samples }) => [
    `# HELP ${name} ${help}`,
    `# TYPE ${name} ${type}`,
    ...Array.from(samples, ([suffix, value]) => `${name}${suffix} ${value}`),
  ]);
  return `${lines.join('\n')}\n`;
}

function incrementSeries(series: Map<string, number>, key: string, amount: number): void {
  series.set(key, (series.get(key) ?? 0) + amount);
}
