// The data that the viewer displays. The web page imports this module, so it has no imports.

/** The sanitised body of a page. Its only URLs are `data:` URLs and fragments. */
export interface PageView {
  /** In document order. The first two are `<html>` and `<body>`. */
  nodes: (ViewElement | ViewText)[];
  stylesheets: ViewStylesheet[];
}

export interface ViewElement {
  /** The element's position among all elements of the parsed page. Requests and responses refer to it. */
  index: number;
  /** The `index` of the parent, or -1 for `<html>`. */
  parent: number;
  tag: string;
  namespace?: 'svg' | 'math';
  attributes: Record<string, string>;
}

export interface ViewText {
  parent: number;
  text: string;
}

export interface ViewStylesheet {
  css: string;
  media: string;
}

/** Attributes with this prefix belong to the viewer, and are removed from the page's own markup. */
export const VIEWER_ATTRIBUTE_PREFIX = 'data-unhusk-';
/** Marks the stand-in for a frame, a player or an image that is not loaded. Its value is the label. */
export const PLACEHOLDER_ATTRIBUTE = `${VIEWER_ATTRIBUTE_PREFIX}placeholder`;
