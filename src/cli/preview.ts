import type { Command } from 'commander';
import { UnhuskError } from '../core/errors.js';
import { STATUS_DESCRIPTIONS } from '../core/extract/status/result.js';
import { MEDIA_TYPES } from '../core/media-types.js';
import { detectType } from '../formats/documents/detect.js';
import type { Preview, PreviewField } from '../jobs/preview/card.js';
import { PREVIEW_FIELDS } from '../jobs/preview/card.js';
import { PREVIEW_DEFAULTS } from '../jobs/preview/card-options.js';
import { isWebUrl } from '../runtime/net/options.js';
import { readInput } from './input.js';
import type { NetworkFlags } from './network.js';
import { addNetworkFlags, toNetworkOptions } from './network.js';
import type { PatternFlags } from './patterns/flags.js';
import { addPatternFlags, loadPatternsFromFlags } from './patterns/flags.js';

interface PreviewFlags extends NetworkFlags, PatternFlags {
  url?: string;
  json?: boolean;
  fields?: PreviewField[];
  descriptionLength?: number;
  probe: boolean;
  oembed: boolean;
}

const EXAMPLES = `
Examples:
  unhusk preview https://example.com/story
  unhusk preview http://wiki.corp/Leave --cookies cookies.txt --json
  unhusk preview saved.html --url https://example.com/story --fields title,image`;

export function addPreviewCommand(program: Command): void {
  const { timeout, maxBytes, descriptionLength } = PREVIEW_DEFAULTS;
  const command = program
    .command('preview')
    .description('Create a link preview: title, description, site name, icon and image.')
    .argument('<input>', 'a URL to fetch, or an HTML file or - to read without any request')
    .option('--url <url>', 'the original URL of a file')
    .option('--json', 'print the preview as JSON, with the source of each field')
    .option('--fields <names>', `a subset of ${PREVIEW_FIELDS.join(', ')}`, (names) =>
      names.trim().split(/[\s,]+/),
    )
    .option(
      '--description-length <count>',
      `maximum description length in characters (default: ${descriptionLength})`,
      Number,
    )
    .option('--no-probe', 'choose images and icons from the markup without fetching them')
    .option('--no-oembed', "do not query the page's oEmbed endpoint")
    .addHelpText('after', EXAMPLES)
    .action(async (input: string, flags: PreviewFlags) => {
      const card = await previewInput(input, flags);
      if (card.status === 'login')
        console.error('unhusk: the page requires a login; see --cookies and --login');
      else if (card.status !== 'ok')
        console.error(`unhusk: the link leads to ${STATUS_DESCRIPTIONS[card.status]}`);
      if (card.cutShort) console.error(`unhusk: the preview may be incomplete (${card.cutShort})`);
      process.stdout.write(flags.json ? `${JSON.stringify(card, null, 2)}\n` : formatPreview(card));
    });
  const descriptionOverrides: Record<string, string> = {
    timeout: `timeout for the entire preview (default: ${timeout / 1000})`,
    'max-bytes': `maximum bytes read from a page or PDF (default: ${maxBytes})`,
  };
  for (const option of addNetworkFlags(addPatternFlags(command)).options)
    option.description = descriptionOverrides[option.name()] ?? option.description;
}

async function previewInput(input: string, flags: PreviewFlags): Promise<Preview> {
  const { preview, previewHtml } = await import('../jobs/preview/preview.js');
  const { url, fields, descriptionLength, probe, oembed, maxBytes } = flags;
  const options = { fields, descriptionLength, patterns: loadPatternsFromFlags(flags) };
  if (isWebUrl(input))
    return preview(input, { ...options, probe, oembed, ...toNetworkOptions(flags, [input]) });
  const bytes = await readInput(input, maxBytes);
  const type = detectType(bytes);
  if (!type.startsWith('text/') && type !== MEDIA_TYPES.xml) {
    const hint = 'pass its URL to preview it, or omit "preview" to extract it';
    throw new UnhuskError('unsupported_type', `${input} is not a web page but ${type}: ${hint}`);
  }
  return previewHtml(bytes, { ...options, url, maxBytes });
}

const LABEL_WIDTH = 13;

function formatPreview(card: Preview): string {
  const rows = PREVIEW_FIELDS.map((field): [string, string | null] => {
    const value = card[field];
    if (!value || typeof value === 'string') return [field, value];
    return [field, value.width && value.height ? `${value.url} (${value.width}×${value.height})` : value.url];
  });
  const { size, pages } = card.file ?? {};
  rows.push(['size', size ? `${size} bytes` : null], ['pages', pages ? String(pages) : null]);
  return rows.map(([label, text]) => (text ? `${label.padEnd(LABEL_WIDTH)}${text}\n` : '')).join('');
}
