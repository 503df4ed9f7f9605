import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createFilterInput } from '../../../test/filters.js';
import { runChain } from './chain.js';
import { parseChain } from './chain-syntax.js';
import { FilterDocument } from './document.js';

const initialDocument = FilterDocument.fromInput(createFilterInput('>'));

describe('a chain', () => {
  const ACTIONS = ['skip', 'keep', 'change', 'split', 'drop', 'throw'];
  // The action depends on the text, so the parts of a split take different paths.
  const getAction = ({ actions }, text) => actions[text.length % actions.length];
  const getOutputTexts = (action, name, text) =>
    ({ keep: [text], change: [text + name], split: [`${text}(${name}`, `${text}((${name}`], drop: [] })[
      action
    ];

  /** Reference implementation: applies one choice at a time to all documents. */
  function runReferenceChain(chain) {
    let documents = [{ text: '>', visited: [] }];
    for (const choice of chain) {
      documents = documents.flatMap((document) => {
        if (document.end) return document;
        const { text } = document;
        const handlerIndex = choice.findLastIndex((filter) => getAction(filter, text) !== 'skip');
        const tried = choice.slice(Math.max(handlerIndex, 0)).reverse();
        const visited = [...document.visited, ...tried.map(({ name }) => name)];
        if (handlerIndex < 0) return { text, visited };
        const action = getAction(choice[handlerIndex], text);
        if (action === 'throw' || action === 'drop') return { text, visited, end: action };
        return getOutputTexts(action, choice[handlerIndex].name, text).map((text) => ({ text, visited }));
      });
    }
    return documents;
  }

  const createStep = (filter) => ({
    name: filter.name,
    async run(document) {
      const action = getAction(filter, document.text());
      if (action === 'throw') throw new Error('no');
      if (action === 'skip' || action === 'drop') return action;
      if (action === 'keep') return document;
      return getOutputTexts(action, filter.name, document.text()).map((content) =>
        document.with({ content }),
      );
    },
  });

  it('matches the reference implementation', async () => {
    const filter = fc.record({
      name: fc.stringMatching(/^[a-z]{1,3}$/),
      actions: fc.array(fc.constantFrom(...ACTIONS, 'skip', 'split'), { minLength: 1, maxLength: 3 }),
    });
    const chains = fc.array(fc.array(filter, { minLength: 1, maxLength: 3 }), { maxLength: 6 });
    const property = fc.property(chains, async (chain) => {
      const results = await runChain(
        chain.map((choice) => choice.map(createStep)),
        initialDocument,
      );
      const actual = results.map(({ document, trace, error, droppedBy }) => ({
        text: document.text(),
        visited: trace.map(({ filter }) => filter),
        end: error ? 'throw' : droppedBy && 'drop',
      }));
      expect(actual).toEqual(runReferenceChain(chain));
    });
    await fc.assert(property, { seed: 8, numRuns: 1000 });
  });

  it('is parsed from colons and commas', () => {
    expect(parseChain(' a, b ,c: d:e ')).toEqual([['a', 'b', 'c'], ['d'], ['e']]);
    expect(parseChain(' ')).toEqual([]);
    for (const text of ['a::b', 'a,', ':a']) expect(() => parseChain(text)).toThrow('empty step');
  });

  const createSplitStep = (items) => ({
    name: 'split',
    run: (document) => document.split(items, () => ({})),
  });

  it('stops a split at maxParts without generating further parts', async () => {
    function* generateInfiniteItems() {
      for (;;) yield 1;
    }
    const [{ error }] = await runChain([[createSplitStep(generateInfiniteItems())]], initialDocument);
    expect(error).toMatchObject({ code: 'too_many_parts', message: expect.stringContaining('10000') });
  });

  it('counts all parts of an input against maxParts', async () => {
    const results = await runChain(
      [[createSplitStep([1, 2, 3])], [createSplitStep([1, 2, 3])]],
      initialDocument,
      7,
    );
    expect(results.map(({ error }) => error?.code)).toEqual([...Array(6), 'too_many_parts']);
  });

  it.each([undefined, 'text', [{}]])('fails a document for which a filter returns %j', async (result) => {
    const [{ error }] = await runChain([[{ name: 'invalid', run: () => result }]], initialDocument);
    expect(error.message).toMatch(/^The filter invalid failed: it must return/);
  });

  it.each(['\x89PNG\0\0\0\0\0', '%PDF-1.4\n1 0 obj'])(
    'skips a filter that calls text() on %j',
    async (bytes) => {
      const uppercaseStep = {
        name: 'uppercase',
        run: (document) => document.with({ content: document.text().toUpperCase() }),
      };
      const [{ trace }] = await runChain(
        [[uppercaseStep]],
        FilterDocument.fromInput(createFilterInput(Buffer.from(bytes, 'latin1'))),
      );
      expect(trace).toMatchObject([{ filter: 'uppercase', outcome: 'skipped' }]);
    },
  );
});

describe('a document', () => {
  it('cannot be mutated through its return values', () => {
    const document = FilterDocument.fromInput(createFilterInput('<p>Hi', { metadata: { a: ['1'] } }));
    document.bytes().fill(0);
    const parsed = document.with({ content: document.tree() });
    parsed.tree().body.remove();
    expect(() => document.metadata.all('a').push('2')).toThrow();
    expect(() => Object.assign(document, { url: 'x' })).toThrow();
    expect([document.text(), parsed.text()]).toEqual(['<p>Hi', expect.stringContaining('<p>Hi</p>')]);
  });

  it('keeps headers except Set-Cookie, and the original Content-Type after a conversion', () => {
    const metadata = { 'Content-Type': 'text/plain; charset=latin1', 'Set-Cookie': 'id=1' };
    const document = FilterDocument.fromInput(
      createFilterInput(Uint8Array.of(0x63, 0xe9), { metadata, charset: 'latin1' }),
    );
    const converted = document.with({ type: 'Text/HTML; charset=x', content: document.text() });
    expect(converted.metadata.toJSON()).toEqual({ 'Content-Type': ['text/plain; charset=latin1'] });
    expect([converted.type, converted.charset, converted.text()]).toEqual(['text/html', 'utf-8', 'cé']);
  });

  it('is both HTML and XML if it is XHTML', () => {
    const document = FilterDocument.fromInput(
      createFilterInput('<html>', { mimeType: 'application/xhtml+xml' }),
    );
    expect(document).toMatchObject({ isHtml: true, isXml: true, isJson: false });
  });
});
