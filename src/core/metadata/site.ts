import type { PageMarkup } from './markup.js';
import type { SourcedValue } from './ranker.js';
import { cleanDeclaredText, toComparisonKey } from './text.js';

/** Shorter names occur inside unrelated words. */
const MIN_CONTAINED_LENGTH = 4;
/** Maximum number of extra characters, such as "Blog" or "Online", in a variant of the site name. */
const MAX_LENGTH_DIFFERENCE = 14;

const COMMON_LABEL = /^(?:.{0,2}|com|org|net|web|blogs?|news|docs|shop|store|help|support|forums?|wiki)$/;

/** The names of the site, from its markup and its host name. */
export class SiteIdentity {
  /** The highest-priority name declared in the markup. */
  readonly name: SourcedValue<string> | undefined;
  private readonly keys: string[] = [];

  constructor(markup: PageMarkup, url: URL | undefined) {
    const website = markup.jsonLd.find((entity) => entity.types.includes('website'));
    const declared = [
      ['og:site_name', markup.getMeta('og:site_name')],
      ['schema.org publisher', markup.mainEntities[0]?.getNames('publisher')[0]],
      ['schema.org website', website?.getText('name')],
      ['application-name', markup.getMeta('application-name', 'apple-mobile-web-app-title')],
      ['citation_journal_title', markup.getMeta('citation_journal_title')],
      ['dc.publisher', markup.getMeta('dc.publisher', 'dcterms.publisher')],
    ] as const;
    for (const [source, text] of declared) {
      if (!text || text === this.name?.value || text.includes('://')) continue;
      const value = cleanDeclaredText(text);
      this.name ??= { value, source };
      this.keys.push(toComparisonKey(value));
    }
    const labels = url?.hostname.replace(/^www\d?\./, '').split('.') ?? [];
    for (const label of [labels.join(''), ...labels.slice(0, -1)]) {
      if (!COMMON_LABEL.test(label)) this.keys.push(toComparisonKey(label));
    }
  }

  /** Whether the comparison key `key` matches a declared site name or the host name. */
  isSiteName(key: string): boolean {
    return this.keys.includes(key);
  }

  /** Whether `key` matches a site name, or a longer or shorter form of one. */
  resemblesSiteName(key: string): boolean {
    return this.keys.some((siteKey) => {
      const [short, long] = siteKey.length < key.length ? [siteKey, key] : [key, siteKey];
      if (short.length < MIN_CONTAINED_LENGTH) return short.length > 1 && short === long;
      return long.length - short.length <= MAX_LENGTH_DIFFERENCE && long.includes(short);
    });
  }
}
