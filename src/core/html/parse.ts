import { updateRetention } from '../hidden-classes.js';
import { TreeBuilder } from './builder.js';
import { tokenizeHtml } from './tokenizer.js';
import type { Document, Node } from './tree.js';

/** Parses a page. Any input produces a tree with `<html>`, `<head>` and `<body>`. */
export function parseHtml(html: string): Document {
  updateRetention(html.length);
  const builder = new TreeBuilder();
  tokenizeHtml(html, builder);
  return builder.document;
}

/** Parses `html` as the content of a `<body>`. The returned nodes can be moved into another tree. */
export function parseFragment(html: string): Node[] {
  return parseHtml(`<body>${html}`).body.children;
}
