import type { Element } from '../../html/tree.js';
import { findElement } from '../../html/walk.js';
import { findNearStart } from '../traversal.js';

const PREFIXED_LANGUAGE =
  /(?:^|\s)(?:(?:mw-highlight-)?lang(?:uage)?[-:]|highlight-(?:source-|text-)?|brush: ?|src-)([\w+#]+(?:-(?:session|c|repl))?)/i;
/** These highlighters add the language as an unprefixed class name next to their own. */
const HIGHLIGHTER = /(?:^|\s)(?:hljs|sourceCode|highlight|syntaxhighlighter|code|prettyprint)(?:\s|$)/;
const KNOWN_LANGUAGES = new Set(
  `bash c clojure cpp cs csharp css dart diff dockerfile elixir erlang go groovy haskell html ini java javascript js
  json jsx julia kotlin latex lisp lua makefile markdown matlab nginx objectivec ocaml perl php powershell py python
  r ruby rust scala scheme scss sh shell sql swift toml ts tsx typescript xml yaml yml`.split(/\s+/),
);
/**
 * Names that are not programming languages: placeholders, highlighter components and natural language codes.
 */
const NO_LANGUAGE =
  /^(?:none|default|plain|plaintext|text|txt|auto|undefined|null|nohighlight|lines?|wrap(?:per)?|container|en|de|fr|es|it|pt|ru|zh|ja|ko)$/;
const LANGUAGE_ATTRIBUTES = [
  'data-language',
  'data-lang',
  'data-code-language',
  'data-code-lang',
  'data-code-block-lang',
  'data-enlighter-language',
  'data-tagsearch-lang',
];
/** Sphinx, Rouge and Hexo declare the language on an ancestor up to this many levels above. */
const MAX_WRAPPER_DEPTH = 3;

/**
 * Returns the language of a code block, as declared on its `<code>` element, on `block` or on its wrappers.
 */
export function findCodeLanguage(block: Element): string | undefined {
  const code = findNearStart(
    block,
    (element) => element.tag === 'code' && readDeclaredLanguage(element) !== undefined,
  );
  if (code) return readDeclaredLanguage(code);
  let element: Element | null = block;
  for (let level = 0; element && element.tag !== 'body' && level <= MAX_WRAPPER_DEPTH; level++) {
    const language = readDeclaredLanguage(element);
    if (language) return language;
    element = element.parent;
  }
  const descendant = block.tag === 'pre' ? undefined : findCodeElement(block);
  return descendant && readDeclaredLanguage(descendant);
}

/** Searches all descendants, because the code comes last after a gutter or inside an editor. */
function findCodeElement(block: Element): Element | undefined {
  return findElement(
    block,
    (element) =>
      (element.tag === 'code' || element.tag === 'div') && readDeclaredLanguage(element) !== undefined,
  );
}

export const isKnownLanguage = (name: string) => KNOWN_LANGUAGES.has(name.toLowerCase());

export function readDeclaredLanguage(element: Element): string | undefined {
  if (!element.hasAttributes()) return undefined;
  const className = element.className;
  let name = PREFIXED_LANGUAGE.exec(element.attribute('data-syntaxhighlighter-params') ?? className)?.[1];
  for (const attribute of LANGUAGE_ATTRIBUTES) name ??= element.attribute(attribute);
  if (element.tag === 'pre') name ??= element.attribute('lang');
  if (element.tag === 'pre' || element.tag === 'code' || HIGHLIGHTER.test(className))
    name ??= className.split(/\s+/).find((word) => KNOWN_LANGUAGES.has(word));
  const language = name?.toLowerCase();
  return language && /^[\w+#.-]{1,24}$/.test(language) && !NO_LANGUAGE.test(language) ? language : undefined;
}
