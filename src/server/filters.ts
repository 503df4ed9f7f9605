import type { ChainSettings } from '../jobs/filters/pipeline.js';
import { DEFAULT_TIME_LIMIT_MS } from '../runtime/workers/pool.js';
import type { ResolvedSettings } from './settings.js';

/** The settings from which workers build the filter chain of `/v1/filter`. */
export function getChainSettings(settings: ResolvedSettings): ChainSettings {
  const { filterConfig, patterns, timeLimit = DEFAULT_TIME_LIMIT_MS, network } = settings;
  return { config: filterConfig, patterns, timeLimitMs: timeLimit, maxBytes: network.maxBytes };
}

/**
 * Loads the chain at startup, so that an invalid filter stops the server instead of failing every request.
 */
export async function validateFilterChain(
  settings: ResolvedSettings,
  log: (line: string) => void,
): Promise<void> {
  if (!settings.filterConfig) return;
  const { loadPipeline } = await import('../jobs/filters/pipeline.js');
  for (const warning of (await loadPipeline(getChainSettings(settings))).warnings) log(`unhusk: ${warning}`);
}
