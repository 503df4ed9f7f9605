import type { DetectLanguage } from '../core/metadata/language.js';

/** A detector that may have to load first. */
export type AsyncDetectLanguage = (text: string) => string | undefined | Promise<string | undefined>;

let loading: Promise<DetectLanguage> | undefined;

/** Loads the statistical detector. It returns only reliable results. */
export function loadLanguageDetector(): Promise<DetectLanguage> {
  loading ??= import('eld/extrasmall').then(({ eld }) => (text) => {
    const result = eld.detect(text);
    return result.isReliable() ? result.language : undefined;
  });
  return loading;
}

/** The default detector, which is loaded by the first page that declares no language. */
export async function detectLanguageLazily(text: string): Promise<string | undefined> {
  return (await loadLanguageDetector())(text);
}
