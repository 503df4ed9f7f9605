/** The XML declaration or the namespace is at the start, after at most a doctype and a licence comment. */
const MAX_PROLOG_LENGTH = 4096;
const XHTML_DECLARATION = /^\s*<\?xml\s|\sxmlns\s*=\s*["']http:\/\/www\.w3\.org\/1999\/xhtml["']/;
/** A comment, a CDATA section, a declaration, or a tag with its slashes and name. */
const XML_MARKUP =
  /<(?:!--.*?-->|!\[CDATA\[.*?\]\]>|(?:\?|![A-Z])[^<>]*>|(\/?)([\w:.-]+)(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*')){0,1000}\s*(\/?)>)/sy;

/**
 * Whether `html` is XHTML with well-formed tags, up to any truncation. A browser decides by `Content-Type`,
 * which a saved page lacks. A page that only claims to be XHTML almost always has an unclosed tag.
 */
export function isWellFormedXhtml(html: string): boolean {
  if (!XHTML_DECLARATION.test(html.slice(0, MAX_PROLOG_LENGTH))) return false;
  const openNames: string[] = [];
  for (let offset = html.indexOf('<'); offset >= 0; offset = html.indexOf('<', XML_MARKUP.lastIndex)) {
    XML_MARKUP.lastIndex = offset;
    const match = XML_MARKUP.exec(html);
    if (!match) return !html.includes('>', offset);
    const [, endSlash, name, selfClosingSlash] = match;
    if (endSlash && openNames.pop() !== name) return false;
    if (name && !endSlash && !selfClosingSlash) openNames.push(name);
  }
  return true;
}
