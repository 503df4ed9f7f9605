import { UnhuskError } from '../../core/errors.js';
import type { Document, Element } from '../../core/html/tree.js';
import { resolveUrl } from '../../core/html/urls.js';
import { containsNode, getTextContent, getVisibleText } from '../../core/html/walk.js';
import { findElementsByValue, inferRecordSelector, inferSelector } from '../../core/learn/index.js';
import { compileCss } from '../../core/query/css.js';
import { resolveImageSource } from '../../core/render/images.js';
import { IndexedPage } from './indexed-page.js';
import type { PickerRequest, PickerResponse } from './schemas.js';

const MAX_SEARCH_RESULTS = 8;
const MAX_EXCERPT_LENGTH = 200;

interface Examples {
  examples: Element[];
  excluded: Element[];
  isRepeated: boolean;
}

type Inference = { css: string; matches: Element[] } | undefined;

export function searchValue({ snapshot, value }: PickerRequest<'search'>): PickerResponse<'search'> {
  const page = new IndexedPage(snapshot);
  const found = findElementsByValue(page.document, value).slice(0, MAX_SEARCH_RESULTS);
  const matches = found.map(({ element, attribute }) => {
    const text = attribute
      ? element.attribute(attribute)
      : getVisibleText(element) || getTextContent(element);
    return {
      index: page.getIndex(element) as number,
      attribute,
      text: (text ?? '').slice(0, MAX_EXCERPT_LENGTH),
    };
  });
  return { matches };
}

export function inferFromExamples(request: PickerRequest<'selector'>): PickerResponse<'selector'> {
  const { snapshot, kind } = request;
  const page = new IndexedPage(snapshot);
  const { document } = page;
  const [examples, excluded, scopes] = [request.examples, request.excluded, request.scopes].map(
    (indexes = []) => page.getElements(indexes),
  );
  const input = { examples, excluded, isRepeated: kind === 'repeated' };
  let inference: Inference;
  if (kind === 'record') inference = inferRecords(document, input);
  else if (scopes.length > 0) inference = inferInScopes(document, scopes, input);
  else inference = inferSelector(document, examples, input);
  if (!inference) {
    const message =
      kind === 'record' && excluded.length === 0
        ? 'Nothing around this element repeats on the page'
        : 'No selector matches the chosen elements and none of the excluded ones';
    throw new UnhuskError('no_selector', message);
  }
  const attribute = kind === 'record' ? undefined : findImageAttribute(examples[0], snapshot.url);
  return { selector: inference.css, matches: page.getIndexes(inference.matches), attribute };
}

function inferRecords(document: Document, { examples, excluded }: Examples): Inference {
  const inference = inferRecordSelector(document, examples);
  if (!inference || excluded.length === 0) return inference;
  const findRecords = (elements: Element[]) =>
    inference.matches.filter((record) => elements.some((element) => containsNode(record, element)));
  return inferSelector(document, findRecords(examples), {
    excluded: findRecords(excluded),
    isRepeated: true,
  });
}

/** Prefers the short selector that one record gives, if it also fits the examples in the other records. */
function inferInScopes(document: Document, scopes: Element[], input: Examples): Inference {
  const { examples, excluded } = input;
  if (scopes.includes(examples[0])) return { css: '.', matches: scopes };
  const scope = scopes.findLast((record) => containsNode(record, examples[0]));
  const ownExamples = examples.filter((example) => scope && containsNode(scope, example));
  const candidates = [
    () => inferSelector(document, ownExamples, { ...input, scope }),
    () => inferSelector(document, examples, { excluded, isRepeated: true }),
  ];
  for (const infer of candidates) {
    const css = infer()?.css;
    if (!css) continue;
    const query = compileCss(css);
    const matches = new Set(scopes.flatMap((record) => query.all(record)));
    if (examples.every((example) => matches.has(example)) && !excluded.some((other) => matches.has(other)))
      return { css, matches: [...matches] };
  }
  return undefined;
}

/** A lazy-loaded image has a placeholder in `src`. */
function findImageAttribute(element: Element, baseUrl: string): string | undefined {
  if (element.tag !== 'img') return undefined;
  const url = resolveImageSource(element, baseUrl)?.url;
  const [name = 'src'] =
    [...element.attributes].find(([, value]) => url && resolveUrl(value.trim(), baseUrl) === url) ?? [];
  return name;
}
