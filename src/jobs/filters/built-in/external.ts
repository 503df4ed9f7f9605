import { UnhuskError } from '../../../core/errors.js';
import { DEFAULT_MAX_BYTES } from '../../../core/extract/input.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import { MAX_TIMER_DELAY_MS } from '../../../runtime/net/deadline.js';
import { defineFilter } from '../filter.js';
import { isFile } from '../setup/files.js';
import { CommandError, runCommand } from './command.js';
import { createMediaTypeSchema, createOneOrManySchema } from './schemas.js';
import { getTypeHints } from './type-hints.js';

const DEFAULT_TIMEOUT_MS = 30_000;
/**
 * A command must time out before its thread does, so that the error names the command and the thread
 * survives.
 */
const MAX_TIME_LIMIT_FRACTION = 0.8;

export const externalFilter = defineFilter({
  description: 'Converts documents with other programs',
  options: (z) => ({
    commands: z
      .array(
        z
          .strictObject({
            type: createOneOrManySchema(z, createMediaTypeSchema(z)).default([]),
            extension: createOneOrManySchema(z, z.string().toLowerCase()).default([]),
            command: z.array(z.string(), 'Expected an array of the program and its arguments').min(1),
            outputType: createMediaTypeSchema(z).default(MEDIA_TYPES.txt),
            timeout: z.number().positive().max(MAX_TIMER_DELAY_MS).default(DEFAULT_TIMEOUT_MS),
            maxBytes: z.int().positive().default(DEFAULT_MAX_BYTES),
          })
          .refine(
            ({ type, extension }) => type.length + extension.length > 0,
            '"type" or "extension" is required',
          ),
      )
      .describe('[{ type, extension, command: [program, ...arguments], outputType, timeout, maxBytes }]'),
  }),
  setup({ commands }, { resolve, readFile, timeLimitMs = Infinity }) {
    // Reading the project's scripts includes them in the pipeline fingerprint.
    for (const argument of commands.flatMap(({ command }) => command))
      if (/^\.\.?\//.test(argument) && isFile(resolve(argument))) readFile(argument);
    return commands.map((rule) => ({
      ...rule,
      extension: rule.extension.map((extension) => extension.replace(/^\.?/, '.')),
      timeoutMs: Math.min(rule.timeout, timeLimitMs * MAX_TIME_LIMIT_FRACTION),
      cwd: resolve('.'),
    }));
  },
  async run(document, rules) {
    const { types, extension } = getTypeHints(document);
    const rule = rules.find(
      (rule) => rule.extension.includes(extension) || types.some((type) => rule.type.includes(type)),
    );
    if (!rule) return 'skip';
    try {
      const content = await runCommand(
        rule,
        document.bytes(),
        rule.extension.includes(extension) ? extension : (rule.extension[0] ?? extension),
      );
      return document.with({ type: rule.outputType, content, isAllContent: true });
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      throw new UnhuskError(
        error.code,
        `Cannot convert ${document.source}: ${rule.command[0]} ${error.message}`,
      );
    }
  },
});
