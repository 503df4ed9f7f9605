/** What a class name or an id says about its element. */
export type NameKind =
  /** Describes the element's role, such as `byline`. */
  | 'meaningful'
  /** Describes its appearance, such as `mt-4` or `col-md-8`. */
  | 'utility'
  /** Changes when the site is rebuilt, such as `css-1x2y3z`. */
  | 'generated'
  /** Differs between pages or records, such as `post-1234` or `active`. */
  | 'volatile';

const STATE_NAME =
  /^(?:is|has|no|js|tag|category|author|format|status|type)-(?!name$|link$|info$|bio$|box$|list$)|(?:^|[-_])(?:active|current|selected|open|closed|expanded|collapsed|first|last|odd|even|hover|focus|loaded|lazyloaded|loading)$/i;
const RECORD_NUMBER = /(?:^|[-_:a-z])\d{3,}(?:$|[-_])|^[a-z]*[-_]?\d+$|[\da-f]{8}-[\da-f]{4}-/i;
const GENERATED_PREFIX =
  /^(?:css|sc|jsx|jss|svelte|astro|emotion|styled|ember|ng-tns|_ngcontent)[-_\d]|^:|^«/;
const UTILITY_NAME =
  /[:[/!@]|^-?(?:[mp][trblxyse]?|[wh]|z|gap|space|min|max|top|left|right|bottom|inset|order|opacity|size|basis|col|cols|offset|span|u|d|fs|fw|lh|bg|text|font|leading|tracking|align|justify|items|self|flex|grid|float|pull|border|rounded|shadow|overflow|object|cursor|transition|duration|whitespace|break|line-clamp|aspect|small|medium|large|xs|sm|md|lg|xl)-|^(?:flex|grid|block|inline|inline-block|inline-flex|hidden|relative|absolute|fixed|sticky|static|row|col|columns?|container|container-fluid|wrap|wrapper|inner|clear|clearfix|cf|group|left|right|center|bold|italic|underline|uppercase|capitalize|truncate|border|rounded|shadow|transition|grow|shrink|antialiased|small|large)$/;

/** Microformats and other names that only start like a utility, such as `h-entry` and `text-content`. */
const ROLE_SUFFIX =
  /^[a-z]+-(?:entry|card|content|body|name|title|author|summary|url|item|story|article|main)$/;

/** Hashes alternate between letters and digits, or between cases, more often than words do. */
function isHash(part: string): boolean {
  if (part.length < 5) return false;
  if (/\d[a-z]+\d|[a-z]\d+[a-z]|^\d+[a-z]{3}/i.test(part) && !/^[a-z]{4,}\d[a-z]{3,}$/i.test(part))
    return true;
  const words = part.split(/(?=[A-Z])/);
  return words.length >= 3 && part.length / words.length < 2.7;
}

export function classifyName(name: string): NameKind {
  if (GENERATED_PREFIX.test(name)) return 'generated';
  if (UTILITY_NAME.test(name) && !ROLE_SUFFIX.test(name)) return 'utility';
  if (name.split(/[-_]+/).some(isHash)) return 'generated';
  if (RECORD_NUMBER.test(name) || STATE_NAME.test(name)) return 'volatile';
  return CSS_MODULE_NAME.test(name) ? 'generated' : 'meaningful';
}

/** `Card_title__a1B2c`: a file and a local name, then a hash that may look like a word. */
const CSS_MODULE_NAME = /^([a-z][a-z-]*_[a-z][a-z-]*__)[\w-]{5}$/i;

/** Returns the part of a generated or numbered name that stays the same, such as `post-` of `post-1234`. */
export function findStablePrefix(name: string): string | undefined {
  if (GENERATED_PREFIX.test(name)) return undefined;
  const prefix = (CSS_MODULE_NAME.exec(name) ?? /^([a-z][a-z_-]{2,}[-_])[a-z]*\d[\w-]*$/i.exec(name))?.[1];
  return prefix && !prefix.split(/[-_]+/).some(isHash) ? prefix : undefined;
}
