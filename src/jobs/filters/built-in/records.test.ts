import { describe, expect, it } from 'vitest';
import { PAGE_URL, runSingleFilter, runTestChain } from '../../../../test/filters.js';

const getContents = (rows) => rows.map((row) => row.error?.message ?? row.content);

describe('split-csv', () => {
  const runSplit = (text, options = {}) =>
    runSingleFilter('split-csv', options, text, { mimeType: 'text/csv' });
  const records = ['{"id":"1","name":"Zoë, Jr"}', '{"id":"2","name":"Bo"}'];

  it.each([
    ['with a URL', { source: 'people.csv' }],
    ['that was gzipped', { source: 'people.csv.gz', url: undefined }],
  ])('recognises a file %s by its name', async (_, input) => {
    expect(
      getContents(await runSingleFilter('split-csv', {}, 'id,name\n1,"Zoë, Jr"\n2,Bo\n', input)),
    ).toEqual(records);
  });

  it.each([
    ['commas', 'id,name\n1,"Zoë, Jr"\n2,Bo\n'],
    ['semicolons and CRLF', 'id;name\r\n1;Zoë, Jr\r\n2;Bo'],
    ['tabs in UTF-16', Buffer.from('\ufeffid\tname\n1\tZoë, Jr\n2\tBo', 'utf16le')],
    ['windows-1252', Buffer.from('id,name\n1,"Zoë, Jr"\n2,Bo', 'latin1')],
    ['a title and empty rows', 'Staff,\n,\nid,name\n\n1,"Zoë, Jr"\n,\n2,Bo\n,\n'],
    ['more titles than rows', 'Acme\nStaff\n2024\nDraft\nid,name\n1,"Zoë, Jr"\n2,Bo'],
    ['a Markdown fence', '```csv\nid,name\n1,"Zoë, Jr"\n2,Bo\n```\n'],
    ['empty outer columns', ',id,name,\n,1,"Zoë, Jr",\n,2,Bo,\n'],
    ['a repeated header', 'id,name\n1,"Zoë, Jr"\nid,name\n2,Bo\n'],
  ])('reads %s', async (_, text) => {
    expect(getContents(await runSplit(text))).toEqual(records);
  });

  it('keeps all cells when column names are missing or duplicated', async () => {
    expect(getContents(await runSplit(',a,a\n1,2,3\n4,5,6,7'))).toEqual([
      '{"column1":"1","a":"2","a_2":"3","column4":""}',
      '{"column1":"4","a":"5","a_2":"6","column4":"7"}',
    ]);
  });

  it('does not treat a one-column list as the title of its only two-column row', async () => {
    expect(await runSplit('name\nAnn\nBo\nLee, Cy\nDi')).toHaveLength(4);
  });

  it('accepts custom column names and writes XML', async () => {
    const rows = await runSplit('1,a<b', { hasHeader: false, columns: ['2nd id'], as: 'xml' });
    expect(rows).toMatchObject([
      { type: 'application/xml', content: '<row><_2nd_id>1</_2nd_id><column2>a&lt;b</column2></row>' },
    ]);
  });

  it('sets the URL and metadata of each part', async () => {
    const rows = await runSplit('ID,Name\na/1,Ann\n,Bo', {
      url: 'https://shop.example/{id}',
      metadata: ['name'],
    });
    expect(rows).toMatchObject([
      { url: 'https://shop.example/a%2F1', metadata: { name: ['Ann'], parent: [PAGE_URL] } },
      { url: `${PAGE_URL}#2` },
    ]);
    expect(getContents(await runSplit('a,b\n1,2', { url: '{id}' }))).toEqual([
      'page has no column "id". Available columns: a, b',
    ]);
  });

  it('rejects a file truncated inside a quoted field', async () => {
    expect(await runSplit('a,b\n1,"two')).toMatchObject([{ error: { code: 'damaged_document' } }]);
  });

  it('rejects a file in which one wide row would pad many others', async () => {
    const text = `a,b\n${'1,'.repeat(20_000)}\n${'1,2\n'.repeat(5000)}`;
    expect(await runSplit(text)).toMatchObject([{ error: { code: 'too_large' } }]);
  });

  it('uses the type set by set-type', async () => {
    const options = { 'set-type': { type: 'text/csv', from: 'plain' } };
    expect(getContents(await runTestChain('set-type:split-csv', { options }, 'a,b\n1,2'))).toEqual([
      '{"a":"1","b":"2"}',
    ]);
  });
});

describe('split-json', () => {
  const runSplit = (text, options = {}) =>
    runSingleFilter('split-json', options, text, { mimeType: 'application/json' });

  it.each([
    ['', '[{"a":1},2]', ['{"a":1}', '2']],
    ['', '{"a":1}\r\n\r\n{"a":2}\n', ['{"a":1}', '{"a":2}']],
    ['data.items', '{"data":{"items":[1,2]}}', ['1', '2']],
    ['shops.stock', '{"shops":[{"stock":[1]},{"stock":[2]}]}', ['1', '2']],
    ['*', '{"x":{"a":1},"y":{"a":2}}', ['{"a":1}', '{"a":2}']],
    ['', '// saved today\n[1]', [expect.stringContaining('page is not valid JSON')]],
    ['items', '{"items":[]}', []],
    ['items', '{"other":1}', ['{"other":1}']],
    ['', '{"a":1}\n{"a":', [expect.stringContaining('Line 2 of page is not valid JSON')]],
  ])('at "%s" of %s', async (path, text, expected) => {
    expect(getContents(await runSplit(text, { path }))).toEqual(expected);
  });

  it('keeps long numbers exact', async () => {
    const item = '{"id":1234567890123456789,"note":"say \\"1234567890123456789\\"","tags":["a","b"]}';
    expect(await runSplit(`[${item}]`, { url: 'urn:post:{id}', metadata: ['tags'] })).toMatchObject([
      { content: item, url: 'urn:post:1234567890123456789', metadata: { tags: ['a', 'b'] } },
    ]);
  });
});

describe('json-to-xml', () => {
  it('produces valid element names and text', async () => {
    const rows = await runSingleFilter('json-to-xml', {}, '{"1 a":"x\\u0001&","é":[1,[2,3]],"":null}');
    expect(getContents(rows)).toEqual([
      '<json><_1_a>x&amp;</_1_a><é>1</é><é><item>2</item><item>3</item></é><_></_></json>',
    ]);
  });

  it('rejects excessive nesting', async () => {
    const veryDeepJson = `${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}`;
    expect(await runSingleFilter('split-json', {}, veryDeepJson)).toMatchObject([
      { error: { code: 'too_large' } },
    ]);
    const deepJson = `${'{"a":'.repeat(300)}1${'}'.repeat(300)}`;
    expect(await runSingleFilter('json-to-xml', {}, deepJson)).toMatchObject([
      { error: { code: 'too_large' } },
    ]);
  });
});

const XML = `<?xml version="1.0"?><Shop xmlns="urn:a" xmlns:dc="urn:dc">
  <Item Id="1"><dc:Title><![CDATA[<Tea>]]> &amp; co</dc:Title><Item/></Item ><Item Id="2" xmlns="urn:b"/></Shop>`;

describe('split-xml', () => {
  it('slices the outermost matches from the source, with their namespaces', async () => {
    const rows = await runSingleFilter(
      'split-xml',
      { selector: '//Item', link: 'concat("urn:item:", @Id)' },
      XML,
    );
    expect(rows).toMatchObject([
      {
        url: 'urn:item:1',
        content:
          '<Item xmlns="urn:a" xmlns:dc="urn:dc" Id="1"><dc:Title><![CDATA[<Tea>]]> &amp; co</dc:Title><Item/></Item >',
      },
      { url: 'urn:item:2', content: '<Item xmlns:dc="urn:dc" Id="2" xmlns="urn:b"/>' },
    ]);
  });

  it.each([XML.slice(0, 150), XML.slice(0, 85), XML.replace('</dc:Title>', '')])(
    'rejects malformed XML',
    async (xml) => {
      expect(getContents(await runSingleFilter('split-xml', { selector: '//Item' }, xml))).toEqual([
        expect.stringMatching(/line \d is never closed/),
      ]);
    },
  );
});

describe('scrape-xml', () => {
  it('adds text, attributes, markup and computed values', async () => {
    const rules = [
      { metadataName: 'title', elementSelector: '//dc:Title' },
      { metadataName: 'id', elementSelector: '/Shop/Item', extractionType: 'attr', attributeName: 'Id' },
      { metadataName: 'xml', elementSelector: '//dc:Title', extractionType: 'html' },
      { metadataName: 'count', elementSelector: 'count(//Item)' },
    ];
    const [{ metadata }] = await runSingleFilter('scrape-xml', { rules }, XML);
    expect(metadata).toEqual({
      title: ['<Tea> & co'],
      id: ['1', '2'],
      xml: ['<![CDATA[<Tea>]]> &amp; co'],
      count: ['3'],
    });
  });
});

describe('split-html', () => {
  const html =
    '<nav>Menu</nav><article><h2><a href="/one">One</a></h2><p>Share</article><article><p><a href=x>Two</a></article>';

  it('produces pages that are extracted in full', async () => {
    const options = {
      'split-html': { selector: 'nav', rules: [{ url: '/page$', selector: 'article' }], link: 'h2 a' },
    };
    expect(await runTestChain('split-html:extract', { options }, html)).toMatchObject([
      { url: 'https://example.com/one', title: 'One', content: 'Share' },
      { url: `${PAGE_URL}#2`, title: null, content: '[Two](https://example.com/x)' },
    ]);
  });

  it('counts the siblings of a long list once', async () => {
    const rows = await runSingleFilter(
      'split-html',
      { selector: 'p:nth-child(50000n)' },
      '<p>a</p>'.repeat(100_000),
    );
    expect(rows).toHaveLength(2);
  });

  it('keeps each row in a table', async () => {
    const rows = await runSingleFilter('split-html', { selector: 'tr' }, '<table><tr><td>1<tr><td>2</table>');
    expect(rows[1].content).toContain('<body><table><tbody><tr><td>2</td></tr></tbody></table></body>');
  });
});

describe('chunk', () => {
  it('splits text that a filter has modified', async () => {
    const custom = {
      uppercase: { run: (document) => document.with({ content: document.text().toUpperCase() }) },
    };
    const rows = await runTestChain(
      'extract:uppercase:chunk',
      { custom },
      '# Notes\n\n## A\n\none\n\n## B\n\ntwo',
    );
    expect(rows).toMatchObject([
      { title: 'Notes', chunk: 1, headings: ['A'], content: '## A\n\nONE', url: PAGE_URL },
      { title: 'Notes', chunk: 2, headings: ['B'], content: '## B\n\nTWO' },
    ]);
  });

  it('numbers the chunks of a document without a URL, and leaves their URL null', async () => {
    const rows = await runTestChain('extract:chunk', {}, '# Notes\n\n## A\n\none\n\n## B\n\ntwo', {
      source: '-#1',
      url: undefined,
    });
    expect(rows).toMatchObject([
      { source: '-#1', url: null, part: '1' },
      { source: '-#1', url: null, part: '2' },
    ]);
  });

  it('nests chunk numbers under the part number', async () => {
    const options = { 'split-html': { selector: 'div' } };
    const rows = await runTestChain('split-html:chunk', { options }, '<div>a</div><div>b<h2>C</h2>c</div>');
    expect(rows.map(({ part }) => part)).toEqual(['1.1', '2.1', '2.2']);
  });

  it('keeps the row of an empty page', async () => {
    expect(await runTestChain('extract:chunk', {}, '<html>')).toMatchObject([{ status: 'empty' }]);
  });
});
