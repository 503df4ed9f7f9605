import { z } from 'zod';
import { isBinary } from '../core/bytes.js';
import { createOptionError, UnhuskError } from '../core/errors.js';
import type { ContentOptions } from '../core/extract/content-options.js';
import { CONTENT_OPTION_NAMES } from '../core/extract/content-options.js';
import { isSubstituteStatus } from '../core/extract/status/result.js';
import { decodeHtmlBytes, decodeTextBytes } from '../core/html/decode.js';
import { detectTypeBySignature, MEDIA_TYPES } from '../core/media-types.js';
import { detectType } from '../formats/documents/detect.js';
import { createContentSchemas, UNTRUSTED_LIMITS } from '../pipeline/option-schema.js';
import { assertUsable, describeDefect, FIELD_OPTION_NAMES, presentDocument } from '../pipeline/present.js';
import type { PageRequest } from './page-loader.js';
import { PagedText } from './paged-text.js';
import { PASSAGE_LENGTH } from './passages.js';
import { defineTool, type ToolContext, type ToolOutput } from './tool.js';

const CONTENT_SCHEMAS = createContentSchemas(z, UNTRUSTED_LIMITS);
const MAX_QUERY_LENGTH = 1000;

/** Each content option that shapes the text, by its parameter name. These are in snake case, like `max_length`. */
const OPTION_NAME_BY_PARAMETER = new Map(
  CONTENT_OPTION_NAMES.filter((name) => !FIELD_OPTION_NAMES.includes(name)).map((name) => [
    name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
    name,
  ]),
);

export const fetchTool = defineTool({
  title: 'Fetch a page',
  description:
    'Fetches a web page or a document, such as a PDF or an Office file, and returns its main content as Markdown. ' +
    'A long result comes in parts. To read less of a long page, pass `query` or `section`.',
  label: 'Contents',
  // The default of the reference fetch server.
  defaultMaxLength: 5000,
  parameters: {
    raw: z.boolean().default(false).describe('return the source of the page instead of its content'),
    query: z
      .string()
      .max(MAX_QUERY_LENGTH)
      .optional()
      .describe('return the passages that match these words, best first'),
    ...Object.fromEntries(
      [...OPTION_NAME_BY_PARAMETER].map(([parameter, name]) => [parameter, CONTENT_SCHEMAS[name]]),
    ),
  },
  async run({ url, render, raw, query, ...parameters }, context) {
    const options: ContentOptions = Object.fromEntries(
      Object.entries(parameters).map(([parameter, value]) => [
        OPTION_NAME_BY_PARAMETER.get(parameter),
        value,
      ]),
    );
    const request = { url, render, signal: context.signal };
    const isPartRequested = Boolean(query || options.section || options.selector);
    if (raw && isPartRequested)
      throw createOptionError('raw cannot be combined with query, section or selector');
    if (raw) return fetchSource({ ...request, reload: true }, context);
    if (query) return fetchPassages(request, options, query, context);
    const page = await context.loader.loadPage(
      { ...request, reload: !isPartRequested },
      // Only front matter shows the language, and loading the detector takes longer than the rest of the call.
      { ...options, guessLanguage: Boolean(options.frontMatter) },
    );
    assertUsable(page);
    return { body: PagedText.fromMarkdown(presentDocument(page, options)), warning: describeDefect(page) };
  },
});

async function fetchPassages(
  request: PageRequest,
  options: ContentOptions,
  query: string,
  { loader, backend, signal }: ToolContext,
): Promise<ToolOutput> {
  const page = await loader.loadPage(request, {
    ...options,
    chunks: { size: PASSAGE_LENGTH },
    guessLanguage: false,
  });
  assertUsable(page);
  const passages = await backend.rankPassages({ chunks: page.chunks ?? [], query }, signal);
  const warning = describeDefect(page);
  if (passages.length === 0)
    throw new UnhuskError(
      'no_match',
      `No passage matches "${query}". ${warning ?? 'Try other words, or the outline tool.'}`,
    );
  return { body: PagedText.fromBlocks(passages, '\n\n'), warning };
}

/** The source of a wall is returned too, as an error, in case the page was misclassified. */
async function fetchSource(request: PageRequest, { loader, signal }: ToolContext): Promise<ToolOutput> {
  const source = await loader.loadSource(request);
  const { bytes, mimeType, charset } = source;
  const type = detectType(bytes, { mimeType, charset });
  const isHtml = type === MEDIA_TYPES.html;
  const text = (isHtml || type === MEDIA_TYPES.xml ? decodeHtmlBytes : decodeTextBytes)(bytes, charset);
  if (isBinary(text) || detectTypeBySignature(text))
    throw new UnhuskError('not_text', `The source is ${type}, which is not text. Omit raw to convert it.`);
  const body = PagedText.fromBlocks([text], '');
  const page = isHtml && (await loader.extractSource(source, { guessLanguage: false }, signal));
  return page && (isSubstituteStatus(page.status) || page.status === 'paywall')
    ? { body, warning: describeDefect(page), isError: true }
    : { body };
}
