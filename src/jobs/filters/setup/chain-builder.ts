import { createOptionError, UnhuskError } from '../../../core/errors.js';
import type { Chain, ChainStep } from '../chain.js';
import type { DomStepMember } from '../dom/step.js';
import { createDomStep } from '../dom/step.js';
import type { AnyFilter, FilterContext } from '../filter.js';
import { isDomFilter } from '../filter.js';
import type { FilterConfig } from './config.js';
import { parseOptions } from './options.js';
import type { FilterRegistry } from './registry.js';
import { DEFAULT_CHAIN_FILTERS } from './registry.js';

export const DOM_STEP = 'dom';

/** Initializes each filter once, and builds chains from the resulting steps. */
export class ChainBuilder {
  readonly #steps = new Map<string, ChainStep>();
  readonly #domMembers = new Map<string, DomStepMember>();
  readonly #registry: FilterRegistry;
  readonly #config: FilterConfig;
  readonly #context: FilterContext;

  constructor(registry: FilterRegistry, config: FilterConfig, context: FilterContext) {
    this.#registry = registry;
    this.#config = config;
    this.#context = context;
  }

  async initializeFilter(name: string): Promise<void> {
    if (this.#steps.has(name)) return;
    this.#steps.set(name, await (name === DOM_STEP ? this.#createDomStep() : this.#createStep(name)));
  }

  /** Resolves the names in `chain` to initialized steps. */
  buildChain(chain: Chain<string>): Chain {
    return chain.map((choice) => {
      const domFilterNames = choice.filter((name) => this.#domMembers.has(name));
      if (domFilterNames.length > 1)
        throw createOptionError(
          `Of ${domFilterNames.join(',')} only one would run: separate DOM filters with ":", or list them in "dom"`,
        );
      return choice.map((name) => {
        const step = this.#steps.get(name);
        if (step) return step;
        throw createOptionError(
          `The filter "${name}" is not configured. Use: ${[...this.#steps.keys()].join(', ')}`,
        );
      });
    });
  }

  async #createDomStep(): Promise<ChainStep> {
    const { dom = '', options = {} } = this.#config;
    if (!dom.trim() || options[DOM_STEP])
      throw createOptionError(
        'The dom step takes its filters from the config, as in "dom": "fix-title, reading-grade"',
      );
    const members: DomStepMember[] = [];
    for (const name of dom.split(',').map((name) => name.trim())) {
      if (name && name !== DOM_STEP) await this.initializeFilter(name);
      const member = this.#domMembers.get(name);
      if (!member) throw createOptionError(`"dom" lists "${name}", which is not a DOM filter`);
      members.push(member);
    }
    return createDomStep(DOM_STEP, members);
  }

  async #createStep(name: string): Promise<ChainStep> {
    const { options = {} } = this.#config;
    const { use = name, ...rawOptions } = Object.hasOwn(options, name) ? options[name] : {};
    const filter = await this.#registry.loadFilter(use as string);
    const state = await this.#createState(name, filter, rawOptions);
    if (!isDomFilter(filter)) {
      return {
        name,
        run: (document, context) =>
          (filter.accepts?.(document, state) ?? true) ? filter.run(document, state, context) : 'skip',
      };
    }
    const member = { name, filter, state };
    this.#domMembers.set(name, member);
    return createDomStep(name, [member]);
  }

  async #createState(name: string, filter: AnyFilter, rawOptions: object): Promise<unknown> {
    const messagePrefix = `The options of ${name} are invalid`;
    const skipsValidation =
      Object.keys(rawOptions).length === 0 && (!filter.options || DEFAULT_CHAIN_FILTERS.get(name) === filter);
    try {
      const options = skipsValidation
        ? {}
        : await parseOptions(filter.options ?? (() => ({})), rawOptions, messagePrefix);
      return filter.setup ? await filter.setup(options, this.#context) : options;
    } catch (cause) {
      const { message = String(cause) } = Object(cause);
      if (message.startsWith(messagePrefix)) throw cause;
      throw new UnhuskError('bad_option', `Cannot set up ${name}: ${message}`, { cause });
    }
  }
}
