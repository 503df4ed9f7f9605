import type { TypeHints } from '../../core/media-types.js';
import { MEDIA_TYPES } from '../../core/media-types.js';
import { detectStructuredType } from './detect-structured.js';
import { detectSourceLanguage } from './source-language.js';

/** The length of the sample to examine when the first characters do not determine the type. */
const SAMPLE_LENGTH = 16_384;

const PAGE_START = /^<(?:!doctype\s+html|(?:\w+:)?html|head|body)[\s>]/i;
const PROLOG = /\s*(?:<\?[^>]*>|<!--.*?-->|<!doctype\s(?!\s*html)[^>]*>)/isy;
const TAG_START = /^<(?:!--|[a-z][\w-]*(?::[\w-]+)?(?:\s|\/?>))/i;
const HTML_TAG = /<\/(?:p|div|a|b|i|em|strong|span|li|td|h[1-6]|title|script|body)>|<(?:br ?\/?|p|html)>/i;
const JSON_START = /^(?:\[\s*)*(?:\{\s*(?:\}|"[^"\n]*"\s*:)|\[\s*(?:"|-?\d[\d.]*\s*,))/;
/** A title or front matter. Comments and YAML start the same way, so what follows is matched too. */
const MARKDOWN_START = /^(?:# \S.*\r?\n\r?\n|---\r?\n\w+:[\s\S]*?\n---\r?\n)/;
const MARKDOWN_PATTERNS = [
  /^#{1,6} \S.*\r?\n\r?\n/m,
  /^#{2,6} \S/m,
  /^(?:```|~~~)\w*\r?$/m,
  /\]\((?:https?:|[./#])/,
  /\*\*\w[^*\n]{0,80}\*\*/,
  /^\|? ?:?-{3,}:? ?\|/m,
];

/** Maps file extensions and MIME subtypes to their entry in `MEDIA_TYPES`. */
const ALIASES = new Map<string, string>([
  ...['html', 'htm', 'xhtml', 'xhtml+xml'].map((name) => [name, MEDIA_TYPES.html] as const),
  ...['md', 'markdown', 'mdown', 'mkd', 'x-markdown'].map((name) => [name, MEDIA_TYPES.md] as const),
  ...['csv', 'tsv', 'tab-separated-values'].map((name) => [name, MEDIA_TYPES.csv] as const),
  ...['json', 'jsonl', 'ndjson', 'x-ndjson'].map((name) => [name, MEDIA_TYPES.json] as const),
  ['xml', MEDIA_TYPES.xml],
  ['txt', MEDIA_TYPES.txt],
]);

/** Servers send `text/plain` for any content, so the file extension takes precedence over it. */
function getHintedType({ name = '', mimeType = '' }: TypeHints): string | undefined {
  const subtype = /\/([\w.+-]+)/.exec(mimeType.toLowerCase())?.[1] ?? '';
  const path = name.includes('://') ? (URL.parse(name)?.pathname ?? name) : name;
  return (
    ALIASES.get(subtype) ??
    ALIASES.get(subtype.slice(subtype.indexOf('+') + 1)) ??
    ALIASES.get(/\.(\w+)$/.exec(path.toLowerCase())?.[1] ?? '')
  );
}

/** Whether `name` is `llms.txt` or a variant such as `llms-full.txt`, which are Markdown. */
export const isLlmsFile = (name = '') => /(?:^|[/\\])llms(?:-\w+)*\.txt(?:$|[?#])/i.test(name);

function stripProlog(text: string): string {
  let end = 0;
  for (PROLOG.lastIndex = 0; PROLOG.test(text);) end = PROLOG.lastIndex;
  return text.slice(end).trimStart();
}

/**
 * Detects the media type of text. `head` suffices for nearly every web page; otherwise `readPrefix` supplies
 * a longer sample.
 */
export function detectTextType(
  head: string,
  readPrefix: (length: number) => string,
  hints: TypeHints,
): string {
  if (PAGE_START.test(stripProlog(head))) return MEDIA_TYPES.html;
  const text = readPrefix(SAMPLE_LENGTH).trimStart();
  const root = stripProlog(text);
  const hinted = getHintedType(hints);
  if (PAGE_START.test(root)) return MEDIA_TYPES.html;
  if (isLlmsFile(hints.name) && hinted !== MEDIA_TYPES.html) return MEDIA_TYPES.md;
  // Markdown may start with HTML, and CSV fields may contain it.
  if (hinted === MEDIA_TYPES.md || hinted === MEDIA_TYPES.csv) return hinted;
  const structuredType = detectStructuredType(root, hints);
  if (structuredType) return structuredType;
  if (/^<(?:rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]/.test(root)) return MEDIA_TYPES.xml;
  if (root.startsWith('<svg') && !HTML_TAG.test(root.replace(/<\/(?:title|a|script)>/g, '')))
    return MEDIA_TYPES.svg;
  if (
    hinted !== MEDIA_TYPES.html &&
    root[0] === '<' &&
    (hinted === MEDIA_TYPES.xml || text.startsWith('<?xml'))
  )
    return MEDIA_TYPES.xml;
  const isDeclaredPlain = hints.mimeType?.startsWith(MEDIA_TYPES.txt);
  // A chat log starts with `<name>`, which looks like a tag.
  const isHintedPlain = hinted ? hinted === MEDIA_TYPES.txt : isDeclaredPlain;
  if (
    (TAG_START.test(root) && (!isHintedPlain || HTML_TAG.test(text))) ||
    (!root && hinted !== MEDIA_TYPES.txt)
  )
    return MEDIA_TYPES.html;
  if (!hinted && detectSourceLanguage(text, hints)) return MEDIA_TYPES.txt;
  if (JSON_START.test(text) || (hinted === MEDIA_TYPES.json && /^[[{"\d]/.test(text)))
    return MEDIA_TYPES.json;
  if (hinted === MEDIA_TYPES.html && /<[a-z!]|&#?\w+;/i.test(text)) return MEDIA_TYPES.html;
  if (hinted === MEDIA_TYPES.txt) return hinted;
  if (MARKDOWN_START.test(text) || MARKDOWN_PATTERNS.filter((pattern) => pattern.test(text)).length > 1)
    return MEDIA_TYPES.md;
  return HTML_TAG.test(text) && !isDeclaredPlain ? MEDIA_TYPES.html : MEDIA_TYPES.txt;
}
