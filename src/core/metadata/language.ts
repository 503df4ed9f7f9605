import type { PageLayout } from '../content/layout.js';
import type { PageMarkup } from './markup.js';
import { MetadataPage } from './page.js';
import type { SourcedValue } from './ranker.js';

export type DetectLanguage = (text: string) => string | undefined;

/** Returns the declared language, else the one implied by the writing system, else the result of `detect`. */
export function readLanguage(
  page: MetadataPage,
  detect: DetectLanguage | undefined,
): SourcedValue<string> | undefined {
  return readDeclaredLanguage(page.markup) ?? detectTextLanguage(sampleText(page), detect);
}

/** The text that `readLanguage` would pass to the detector, or undefined if it would not call it. */
export function getDetectorSample(markup: PageMarkup, layout: PageLayout): string | undefined {
  if (readDeclaredLanguage(markup)) return undefined;
  const sample = sampleText(new MetadataPage(markup, layout, undefined));
  return needsDetector(sample) ? sample : undefined;
}

export function needsDetector(sample: string): boolean {
  return sample !== '' && detectScriptLanguage(sample) === undefined;
}

function readDeclaredLanguage(markup: PageMarkup): SourcedValue<string> | undefined {
  return (
    toLanguageResult(markup.language, '<html lang>') ??
    toLanguageResult(
      markup.getMeta('content-language', 'language', 'dc.language', 'citation_language'),
      'meta language',
    ) ??
    toLanguageResult(markup.getMeta('og:locale'), 'og:locale') ??
    toLanguageResult(markup.getMainText('inLanguage'), 'schema.org inLanguage')
  );
}

export function detectTextLanguage(
  sample: string,
  detect: DetectLanguage | undefined,
): SourcedValue<string> | undefined {
  return sample
    ? (toLanguageResult(detectScriptLanguage(sample), 'the script') ??
        toLanguageResult(detect?.(sample), 'the detector'))
    : undefined;
}

function toLanguageResult(text: string | undefined, source: string): SourcedValue<string> | undefined {
  const value = text && normalizeLanguageTag(text);
  return value ? { value, source } : undefined;
}

const LANGUAGE_TAG = /^([a-z]{2,3})(?:[-_]([a-z]{4})(?![a-z]))?(?:[-_]([a-z]{2}|\d{3}))?(?![a-z\d])/i;

/** Normalizes a language tag to BCP 47 form: "EN_us" becomes "en-US". */
export function normalizeLanguageTag(text: string): string | undefined {
  const [, language, script, region] = LANGUAGE_TAG.exec(text.trim()) ?? [];
  if (!language || /^(und|zxx|mul|x+)$/i.test(language)) return undefined;
  const scriptName = script && script[0].toUpperCase() + script.slice(1).toLowerCase();
  return [language.toLowerCase(), scriptName, region?.toUpperCase()].filter(Boolean).join('-');
}

const SAMPLE_LENGTH = 600;

/** Samples the page's paragraph text if it has any, because menus are often in another language. */
function sampleText(page: MetadataPage): string {
  const hasParagraphs = page.sumParagraphLength(0, Infinity) > 0;
  let sample = '';
  for (const block of page.layout.blocks) {
    if (sample.length >= SAMPLE_LENGTH) break;
    const isParagraph = page.sumParagraphLength(block.index, block.index + 1) > 0;
    if ((isParagraph || !hasParagraphs) && block.box.element.tag !== 'pre')
      sample += `${block.text.slice(0, SAMPLE_LENGTH)} `;
  }
  return sample;
}

/**
 * Writing systems used almost only by one language. The `zh` range also matches Japanese, which is told apart
 * by kana.
 */
const SCRIPTS = Object.entries({
  ko: /[가-힣]/g,
  zh: /[ぁ-ヿ一-鿿]/g,
  th: /[ก-๛]/g,
  el: /[Ά-ώ]/g,
  he: /[א-ת]/g,
  hy: /[Ա-և]/g,
  ka: /[ა-ჿ]/g,
  bn: /[\u0980-\u09ff]/g,
  pa: /[\u0a00-\u0a7f]/g,
  gu: /[\u0a80-\u0aff]/g,
  ta: /[\u0b80-\u0bff]/g,
  te: /[\u0c00-\u0c7f]/g,
  kn: /[\u0c80-\u0cff]/g,
  ml: /[\u0d00-\u0d7f]/g,
  si: /[\u0d80-\u0dff]/g,
  lo: /[\u0e80-\u0eff]/g,
  my: /[\u1000-\u109f]/g,
  km: /[\u1780-\u17ff]/g,
});
const MIN_SCRIPT_RATIO = 0.3;
/** Chinese text may quote a Japanese name, but Japanese text has a higher ratio of kana. */
const MIN_KANA_RATIO = 0.05;

function detectScriptLanguage(sample: string): string | undefined {
  if (!/[\u0370-\u1fff\u3040-\ud7af]/.test(sample)) return undefined;
  const computeRatio = (script: RegExp) => (sample.match(script)?.length ?? 0) / sample.length;
  const language = SCRIPTS.find(([, script]) => computeRatio(script) >= MIN_SCRIPT_RATIO)?.[0];
  return language === 'zh' && computeRatio(/[ぁ-ヿ]/g) >= MIN_KANA_RATIO ? 'ja' : language;
}
