/**
 * The type of a directive's value. A `flag` or `setting` has one value: the last in the file with the highest
 * precedence.
 */
export type DirectiveKind = 'xpath' | 'text' | 'flag' | 'setting' | 'ignored';

/** All directives of the FiveFilters format. Those that take an `(argument)` are listed with parentheses. */
export const DIRECTIVES = {
  'http_header()': 'setting',
  single_page_link: 'xpath',
  single_page_link_in_feed: 'xpath',
  next_page_link: 'xpath',
  if_page_contains: 'xpath',
  autodetect_next_page: 'flag',
  find_string: 'text',
  replace_string: 'text',
  'replace_string()': 'text',
  native_ad_clue: 'xpath',
  title: 'xpath',
  author: 'xpath',
  date: 'xpath',
  skip_json_ld: 'flag',
  'wrap_in()': 'xpath',
  strip: 'xpath',
  strip_attr: 'xpath',
  strip_id_or_class: 'text',
  strip_image_src: 'text',
  body: 'xpath',
  prune: 'flag',
  autodetect_on_failure: 'flag',
  src_lazy_load_attr: 'setting',
  insert_detected_image: 'flag',
  post_strip_attr: 'xpath',
  test_url: 'text',
  test_contains: 'text',
  // Unhusk's own additions.
  keep: 'xpath',
  extend_body: 'flag',
  // These select parsers and passes in other extractors, or configure wallabag's login.
  tidy: 'ignored',
  parser: 'ignored',
  convert_double_br_tags: 'ignored',
  dissolve: 'ignored',
  footnotes: 'ignored',
  strip_comments: 'ignored',
  'move_into()': 'ignored',
  requires_login: 'ignored',
  not_logged_in_xpath: 'ignored',
  login_uri: 'ignored',
  login_username_field: 'ignored',
  login_password_field: 'ignored',
  login_extra_fields: 'ignored',
} as const satisfies Record<string, DirectiveKind>;

export type Directive = keyof typeof DIRECTIVES;

export const isDirective = (name: string): name is Directive => Object.hasOwn(DIRECTIVES, name);

export const WRAPPER_TAGS = 'blockquote p div h2 i em b center figure figcaption fieldset'.split(' ');

/** A line in a pattern file. */
export interface RuleLocation {
  readonly file: string;
  readonly line: number;
}

export interface Rule extends RuleLocation {
  readonly directive: Directive;
  /** The text between the parentheses. */
  readonly argument: string;
  /** For a flag, `yes` or `no`. */
  readonly value: string;
  /** For a link rule, the `if_page_contains` that follows it. */
  readonly guard?: Rule;
}

/** An invalid line in a pattern file. */
export interface Fault extends RuleLocation {
  readonly message: string;
}

/** Returns a rule in pattern file syntax. */
export function serializeRule({ directive, argument, value }: Rule): string {
  if (directive === 'replace_string()' && argument.includes(':'))
    return `find_string: ${argument}\nreplace_string: ${value}`;
  return `${directive.replace('()', () => `(${argument})`)}: ${value}`;
}

export const formatRuleLocation = ({ file, line }: RuleLocation) => `${file}:${line}`;

export const formatFault = (fault: Fault) => `${formatRuleLocation(fault)}: ${fault.message}`;

/** Describes `rule` as the source of an extracted value. */
export const describeRuleSource = (rule: Rule) =>
  `pattern ${formatRuleLocation(rule)} (${serializeRule(rule)})`;
