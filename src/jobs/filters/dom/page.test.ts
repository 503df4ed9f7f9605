import { describe, expect, it, vi } from 'vitest';
import { runTestChain } from '../../../../test/filters.js';
import { tokenizeHtml } from '../../../core/html/tokenizer.js';

vi.mock('../../../core/html/tokenizer.js', { spy: true });

async function runEdit(html, edit) {
  const [row] = await runTestChain('edit', { custom: { edit: { edit } } }, html);
  return row.error?.message ?? /<body>(.*)<\/body>/s.exec(row.content)[1];
}

describe('editing a page', () => {
  it.each([
    [(p) => p.insert('before', '<i>1</i>2'), '<i>1</i>2<p>a<b>b</b></p>'],
    [(p) => p.insert('after', '<i>1</i>2'), '<p>a<b>b</b></p><i>1</i>2'],
    [(p) => p.insert('start', '<i>1</i>2'), '<p><i>1</i>2a<b>b</b></p>'],
    [(p) => p.insert('end', '<i>1</i>2'), '<p>a<b>b</b><i>1</i>2</p>'],
    [(p) => p.replaceWith(p.select('b')), '<b>b</b>'],
    [(p) => p.select('b').closest('p').unwrap(), 'a<b>b</b>'],
    [(p) => p.removeAll('b'), '<p>a</p>'],
    [(p) => Object.assign(p, { text: `<${p.text}>` }), '<p>&lt;ab&gt;</p>'],
    [(p) => Object.assign(p, { html: `<u>${p.html}</u>` }), '<p><u>a<b>b</b></u></p>'],
    [(p) => p.setAttribute('Title', '"x"'), '<p title="&quot;x&quot;">a<b>b</b></p>'],
    [(p) => p.select('b').insert('end', p), 'The filter edit failed: An element cannot be moved into itself'],
  ])('%s', async (edit, expected) => {
    expect(await runEdit('<p>a<b>b</b></p>', (page) => void edit(page.select('p')))).toBe(expected);
  });

  it('inserts rows and cells into a table', async () => {
    const html = await runEdit('<table><tr><td>1</table>', (page) => {
      page.select('td').insert('after', '<td>2</td>');
      page.select('tr').insert('after', '<tr><td>3</td></tr>');
    });
    expect(html).toBe('<table><tbody><tr><td>1</td><td>2</td></tr><tr><td>3</td></tr></tbody></table>');
  });
});

describe('the dom step', () => {
  const custom = {
    count: { edit: (page) => void page.scratch.set('n', page.selectAll('p').length) },
    note: { edit: (page) => page.addMetadata('Tags', [`${page.scratch.get('n')} paragraphs`, 'new']) },
  };
  const config = { dom: 'count, note', custom };

  it('runs its filters in order and also writes metadata as <meta> tags', async () => {
    const [row] = await runTestChain('dom', config, '<meta name=tags content=old><p>a<p>b');
    expect(row.metadata).toEqual({ Tags: ['2 paragraphs', 'new'] });
    expect(row.content.match(/content="[^"]*"/g)).toEqual([
      'content="old"',
      'content="2 paragraphs"',
      'content="new"',
    ]);
  });

  it('skips non-HTML documents', async () => {
    expect(await runTestChain('dom', config, '{"a":1}')).toMatchObject([{ content: '{"a":1}' }]);
  });

  it('parses once for all subsequent steps', async () => {
    vi.mocked(tokenizeHtml).mockClear();
    const rows = await runTestChain(
      'dom:fix-title:extract:chunk',
      config,
      '<html lang=en><h1>Title</h1><p>Some text.',
    );
    expect(rows).toMatchObject([{ title: 'Title' }]);
    expect(tokenizeHtml).toHaveBeenCalledOnce();
  });

  it("changes a converted document's title and authors", async () => {
    const edit = (page) => {
      page.title = 'New';
      page.setMetadata('author', 'Ann Lee');
    };
    const rows = await runTestChain(
      'convert:edit:extract',
      { custom: { edit: { edit } } },
      '---\ntitle: Old\nauthor: Bo Ek\n---\nText',
    );
    expect(rows).toMatchObject([{ title: 'New', authors: ['Ann Lee'], content: 'Text', method: 'document' }]);
  });
});
