import type { Element } from '../../html/tree.js';
import { getTextContent } from '../../html/walk.js';

/** Shorter strings are teasers, descriptions or user interface text. */
const MIN_BODY_LENGTH = 400;
const MIN_PARAGRAPH_LENGTH = 80;
/** Keys under which apps store an article or its paragraphs. */
const BODY_KEY = /body|content|text|html|markdown|story|article|paragraph|value|rendered/i;
const BOILERPLATE_KEY =
  /cookie|consent|privacy|terms|legal|disclaim|i18n|translation|locale|messages|related|comment|footer|css|style/i;
const STATE_ASSIGNMENT = /^\s*(?:window\.|self\.|var\s+)?\w*(?:STATE|DATA|state|Data)\w*\s*=\s*(?=[{[])/;
const FLIGHT_CHUNK = /^\s*self\.__next_f\.push\(([\s\S]*)\);?\s*$/;

/**
 * Finds the article, as HTML or plain text, in the data that a client-rendered page embeds for its scripts.
 */
export function findArticleInPageData(scripts: readonly Element[]): string | undefined {
  const articles: string[] = [];
  let flight = '';
  for (const script of scripts) {
    const source = getTextContent(script);
    const chunk = parseJson(FLIGHT_CHUNK.exec(source)?.[1]);
    if (Array.isArray(chunk)) flight += typeof chunk[1] === 'string' ? chunk[1] : '';
    else collectArticles(parseJson(getScriptJson(script, source)), articles);
  }
  for (const row of parseFlightRows(flight)) collectArticles(row, articles);
  const longest = articles.reduce((best, article) => (article.length > best.length ? article : best), '');
  return longest.length >= MIN_BODY_LENGTH ? longest : undefined;
}

function getScriptJson(script: Element, source: string): string | undefined {
  if (script.attribute('type') === 'application/json') return source;
  const assignment = STATE_ASSIGNMENT.exec(source.slice(0, 200));
  return assignment ? source.slice(assignment[0].length).trim().replace(/;$/, '') : undefined;
}

function parseJson(source: string | undefined): unknown {
  try {
    return source && JSON.parse(source);
  } catch {
    return undefined;
  }
}

/** Next.js streams rows of `id:JSON`, and of `id:Tlength,text` with the length in UTF-8 bytes. */
function* parseFlightRows(flight: string): Generator<unknown> {
  const bytes = new TextEncoder().encode(flight);
  const decoder = new TextDecoder();
  for (let offset = 0; offset < bytes.length;) {
    const header = /^[0-9a-f]*:(?:T([0-9a-f]+),)?/.exec(decoder.decode(bytes.subarray(offset, offset + 20)));
    const start = offset + (header?.[0].length ?? 0);
    const lineEnd = header?.[1] ? start + Number.parseInt(header[1], 16) : bytes.indexOf(0x0a, start) + 1;
    offset = lineEnd || bytes.length;
    const row = decoder.decode(bytes.subarray(start, offset));
    yield header?.[1] ? { text: row } : parseJson(row);
  }
}

/**
 * Appends each article body in `data` to `articles`: one long string, or an array with one paragraph per
 * record.
 */
function collectArticles(data: unknown, articles: string[]): void {
  const pending = [data];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value !== 'object' || value === null) continue;
    for (const [key, child] of Object.entries(value)) {
      if (BOILERPLATE_KEY.test(key)) continue;
      pending.push(child);
      if (typeof child === 'string' && BODY_KEY.test(key) && isNaturalLanguage(child)) articles.push(child);
      if (Array.isArray(child) && (BODY_KEY.test(key) || /blocks|elements/i.test(key))) {
        const paragraphs = child.flatMap(readParagraph);
        if (paragraphs.some(isNaturalLanguage)) articles.push(paragraphs.join('\n\n'));
      }
    }
  }
}

function readParagraph(record: unknown): string[] {
  if (typeof record === 'string') return [record];
  if (typeof record !== 'object' || record === null) return [];
  const textEntry = Object.entries(record).find(
    ([key, value]) => typeof value === 'string' && /^(text|content|html|value|body)$/.test(key),
  );
  if (textEntry) return [textEntry[1]];
  // Rich text formats store a paragraph as an array of spans.
  const spans = Object.values(record).find(Array.isArray) ?? [];
  return [
    spans
      .map((span) => (typeof (span?.text ?? span?.value) === 'string' ? (span.text ?? span.value) : ''))
      .join(''),
  ];
}

/** Whether `text` consists of sentences rather than code, styles, URLs or encoded data. */
function isNaturalLanguage(text: string): boolean {
  if (text.length < MIN_PARAGRAPH_LENGTH) return false;
  const sample = text.slice(0, 3000).replace(/<[^<>]*>/g, ' ');
  const codeCharacterCount = sample.match(/[{}=_\\/[\]]/g)?.length ?? 0;
  return codeCharacterCount < sample.length / 50 && /\p{L}[.!?](\s|$)|[。！？؟।]/u.test(sample);
}
