import { ClassNameMatcher } from '../../html/class-names.js';
import type { Element } from '../../html/tree.js';

/**
 * Class names common to publishing tools, by the role that they give an element. The first matching role
 * takes precedence.
 */
const CLASSES_BY_ROLE = {
  /** Visible to screen readers only. */
  spoken: `sr-only sr-text srOnly visually-hidden visuallyhidden visuallyHidden u-visually-hidden u-sr-only
    screen-reader-text screen-reader-only screenreader-only screen-reader element-invisible show-for-sr
    a11y-hidden assistive-text hidden-visually elementor-screen-only`,
  /** Controls, icon fonts and the toolbars and gutters of code samples. */
  control: `mw-editsection editsection mw-cite-backlink mw-jump-link material-icons material-icons-outlined
    material-symbols-outlined material-symbols-rounded copy-button copy-btn copybtn copy-code copy-code-button
    code-copy btn-copy copy-to-clipboard clipboard-button md-clipboard toolbar-item language-name
    line-numbers-wrapper crayon-toolbar urvanov-syntax-highlighter-toolbar gist-meta twoslash-popup-container
    header-anchor-parent heading-anchor-icon ttc`,
  language: 'lang',
  math: `katex katex-display katex-mathml math math-block math-container math-inline math-display arithmatex
    wp-katex-eq katex-eq ztext-math mwe-math-element js-inline-math js-display-math MathJax MathJax_Preview
    MathJax_Display MathJax_SVG MathJax_SVG_Display MathJax_CHTML MJXc-display`,
  editor: 'CodeMirror cm-editor ace_editor',
  code: `fragment code-block codeblock code-snippet code syntaxhighlighter highlight hljs sourceCode
    programlisting prism-code`,
  callout: `admonition admonitionblock theme-admonition callout markdown-alert alert notecard custom-block
    starlight-aside note tip warning caution important notice`,
  figure: 'wp-caption figure thumbinner',
  caption: 'wp-caption-text caption thumbcaption',
  sidenote: 'sidenote side-note marginnote margin-note footnote-tooltip footnote_tooltip column-margin',
  dropCap: 'dropcap drop-cap dropcaps drop_cap dropCap initial-letter first-letter firstcharacter lettrine',
  /** The element's children are laid out separately, whatever their tags. */
  row: 'flex d-flex grid',
  block: 'block d-block badge credit',
};

export type ClassRole = keyof typeof CLASSES_BY_ROLE;

const ROLES = Object.keys(CLASSES_BY_ROLE) as ClassRole[];
const PRIORITY_BY_CLASS = new Map(
  ROLES.flatMap((role, priority) => CLASSES_BY_ROLE[role].split(/\s+/).map((name) => [name, priority])),
);

const CLASS_MATCHER = new ClassNameMatcher(PRIORITY_BY_CLASS.keys());

export function getClassRole(element: Element): ClassRole | undefined {
  const names = CLASS_MATCHER.findCandidates(element, 'class');
  if (names.length === 0) return undefined;
  const role =
    ROLES[names.reduce((best, name) => Math.min(best, PRIORITY_BY_CLASS.get(name) ?? best), ROLES.length)];
  // `sr-only md:not-sr-only` is visible on wide screens.
  return role === 'spoken' && element.className.includes('not-sr-only') ? undefined : role;
}
