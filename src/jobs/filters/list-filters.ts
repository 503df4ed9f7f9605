import { z } from 'zod';
import { isDomFilter } from './filter.js';
import { DOM_STEP } from './setup/chain-builder.js';
import { loadFilterConfig } from './setup/config.js';
import { ChainFiles } from './setup/files.js';
import { FilterRegistry } from './setup/registry.js';

export interface FilterInfo {
  name: string;
  kind: 'document' | 'dom';
  description: string;
  /** Where a custom filter is defined. */
  origin?: string;
  /** The JSON Schema of the filter's options. */
  options: z.core.JSONSchema.JSONSchema;
}

const toJsonSchema = (shape: z.ZodRawShape) =>
  z.toJSONSchema(z.strictObject(shape), { io: 'input', unrepresentable: 'any' });

/** Describes the built-in filters and those of `configFile`, or only those in `names` if it is not empty. */
export async function listFilters(configFile?: string, names: readonly string[] = []): Promise<FilterInfo[]> {
  const files = new ChainFiles();
  const registry = new FilterRegistry(await loadFilterConfig(configFile, undefined, files), files);
  const describeFilter = async (name: string): Promise<FilterInfo> => {
    if (name === DOM_STEP) {
      const description = 'Parses HTML once, and runs the DOM filters that the config lists under "dom"';
      return { name, kind: 'document', description, options: toJsonSchema({}) };
    }
    const filter = await registry.loadFilter(name);
    return {
      name,
      kind: isDomFilter(filter) ? 'dom' : 'document',
      description: filter.description ?? '',
      origin: registry.getOrigin(name),
      options: toJsonSchema(filter.options?.(z) ?? {}),
    };
  };
  return Promise.all(
    (names.length > 0 ? names : [DOM_STEP, ...(await registry.listNames())]).map(describeFilter),
  );
}
