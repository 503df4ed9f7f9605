declare module 'markdown-it-footnote' {
  export default function footnotes(markdown: unknown): void;
}
