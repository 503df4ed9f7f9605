/** A URL without the parts that do not select a page. */
export interface CrawlUrl {
  href: string;
  /** Equal for all spellings of the URL. */
  key: string;
}

const TRACKING_PARAMETER =
  /^(?:(?:utm|pk|mtm|hsa)_\w+|(?:fb|g|d|ms|tt|tw|y)clid|[gw]braid|srsltid|igshid|mc_[ce]id|mkt_tok|_g[al]|_hs(?:enc|mi))(?:=|$)/i;
/** `sid` and `s` also name stories and sections, so they count only with a value as long as a hash. */
const SESSION_PARAMETER =
  /^(?:(?:php|j|asp)?sess(?:ion)?_?id\w*=.{8}|cf(?:id|token)=|(?:oscsid|zenid|sid|s)=[\da-f]{26,}$)/i;
const SESSION_PATH_PART = /;(?:jsessionid|phpsessid)=[^/]*|\/\(S\(\w+\)\)(?=\/)/gi;
const UNRESERVED_CHARACTER = /[\w.~-]/;

const NON_DOCUMENT_EXTENSION =
  /\.(?:a?png|jpe?g|gif|webp|avif|svgz?|ico|bmp|tiff?|css|[cm]?js|map|wasm|woff2?|[ot]tf|eot|mp[34]|m4[av]|og[agv]|wav|flac|webm|mov|avi|mkv|zip|tar|t?gz|bz2|xz|zst|7z|rar|jar|whl|exe|msi|dmg|pkg|deb|rpm|apk|iso)$/i;

export function normalizeUrl(link: string): CrawlUrl {
  const { origin, pathname, search } = new URL(link);
  const path = pathname.replace(SESSION_PATH_PART, '');
  // The parameters are kept as they are spelled, because `URLSearchParams` would encode them differently.
  const parameters = search
    .slice(1)
    .split('&')
    .filter(
      (parameter) => parameter && !TRACKING_PARAMETER.test(parameter) && !SESSION_PARAMETER.test(parameter),
    );
  const buildUrl = (parts: string[]) => `${origin}${path}${parts.length > 0 ? '?' : ''}${parts.join('&')}`;
  return { href: buildUrl(parameters), key: normalizeEscapes(buildUrl(parameters.toSorted())) };
}

/** RFC 3986, section 6.2.2. */
function normalizeEscapes(url: string): string {
  return url.replace(/%[\da-f]{2}/gi, (sequence) => {
    const character = String.fromCharCode(Number.parseInt(sequence.slice(1), 16));
    return UNRESERVED_CHARACTER.test(character) ? character : sequence.toUpperCase();
  });
}

/** Saves the request that would show the media type. */
export function hasNonDocumentExtension(url: URL): boolean {
  return NON_DOCUMENT_EXTENSION.test(url.pathname);
}
