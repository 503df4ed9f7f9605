import { describe, expect, test } from 'vitest';
import { extract } from '../extract/extract.js';
import { parseHtml } from '../html/parse.js';
import { findElements } from '../html/walk.js';
import { parsePattern } from '../patterns/parse.js';
import { learnPattern } from './index.js';

const TOPICS = ['harbour', 'orchard', 'railway', 'library', 'glacier'];
const AUTHORS = ['Ana Ruiz', 'Ben Okafor', 'Carla Meyer', 'David Chen', 'Eva Novak'];
const DISCLAIMER = `Our reporters’ work isn't "sponsored", and the views in it are their own, as the editors have always said.`;

const createParagraph = (topic, index) =>
  `The ${topic} was surveyed in year ${index + 1} of the project, and the engineers found that its condition had changed more than anyone expected, so the council asked for another report.`;
const createParagraphs = (topic, count = 4) =>
  Array.from({ length: count }, (_, index) => `<p>${createParagraph(topic, index)}</p>`).join('');

function createPage(index, { body = createParagraphs(TOPICS[index]), afterBody = '', afterMain = '' } = {}) {
  const topic = TOPICS[index];
  const html = `<html lang="en"><title>News of the ${topic} | Daily</title><body class="postid-${index}">
    <nav class="menu"><a href="/">Home</a> <a href="/world">World</a> <a href="/sport">Sport</a></nav>
    <main><article id="post-10${index}"><header><h1 class="headline">News of the ${topic}</h1>
      <p class="byline">By <a class="writer" href="/staff/${index}">${AUTHORS[index]}</a>
      <time class="published" datetime="2024-03-1${index}T08:00:00Z">1${index} March 2024</time></p></header>
      <div class="story">${body}<p>${DISCLAIMER}</p>
      <div class="related"><a href="/r/${index}">More on the ${topic}</a> <a href="/s">Other ${topic} stories</a></div></div>
    ${afterBody}</article></main>${afterMain}<footer class="site-footer"><p>© Daily. All rights reserved.</p></footer>`;
  return { html, url: `https://www.daily.example/${topic}` };
}

const extractWith = ({ pattern, fileName }, { html, url }, format = 'text') =>
  extract(html, { url, format, patterns: { [fileName]: pattern } });
const getLines = ({ content }) => content.split(/\n+/);

describe('from several pages', () => {
  const learned = learnPattern([0, 1, 2].map((index) => createPage(index)));

  test('the pattern reads the body and the fields of another page, without the template', () => {
    expect(learned).toMatchObject({ fileName: 'daily.example.txt', warnings: [] });
    const { rules, faults } = parsePattern(learned.pattern, learned.fileName);
    expect(faults).toEqual([]);
    expect(rules.map(({ directive }) => directive)).toEqual(
      expect.arrayContaining(['title', 'author', 'date', 'body', 'test_url']),
    );
    const page = extractWith(learned, createPage(4));
    expect(page).toMatchObject({
      method: 'pattern',
      title: 'News of the glacier',
      authors: ['Eva Novak'],
      published: '2024-03-14T08:00:00Z',
    });
    expect(getLines(page)).toEqual([0, 1, 2, 3].map((index) => createParagraph('glacier', index)));
  });

  test('a page whose body is only partly in the container loses nothing', () => {
    const page = createPage(3, {
      body: '<p>A short introduction.</p>',
      afterBody: `<div class="long-read">${createParagraphs('library')}</div>`,
    });
    const { content } = extractWith(learned, page);
    expect(content).toContain('A short introduction.');
    expect(content).toContain(createParagraph('library', 3));
    expect(content).not.toContain('sponsored');
  });

  test('a page without the container is read by the model', () => {
    const html = `<h1>Title</h1>${createParagraphs('museum')}`;
    expect(getLines(extractWith(learned, { html, url: 'https://daily.example/a' }))).toHaveLength(4);
  });

  test('repeated text is stripped by its text, so other text in the same markup stays', () => {
    const createNote = (text) => ({
      body: `${createParagraphs(text.split(' ')[0])}<div class="note"><p>${text.slice(text.indexOf(' ') + 1)}</p></div>`,
    });
    const advert =
      'Readers who enjoyed this story can support the newsroom with a small monthly gift, and we thank them all.';
    const result = learnPattern(
      [0, 1, 2].map((index) => createPage(index, createNote(`${TOPICS[index]} ${advert}`))),
    );
    expect(extractWith(result, createPage(3, createNote(`library ${advert}`))).content).not.toContain(
      'monthly gift',
    );
    expect(extractWith(result, createPage(4, createNote('glacier The ice is thin.'))).content).toContain(
      'The ice is thin.',
    );
  });

  test('a body with varying boilerplate that no rule can strip is pruned by the model', () => {
    const createWithTeasers = (index) => {
      const teasers = [1, 2, 3, 4, 5, 6].map(
        (number) => `<li><a href="/t/${number}">Top story ${number} of week ${index} in the region</a>`,
      );
      return createPage(index, {
        body: `${createParagraphs(TOPICS[index])}<div><ul>${teasers.join('')}</ul></div>`,
      });
    };
    const result = learnPattern([0, 1, 2].map(createWithTeasers));
    expect(result.pattern).toContain('prune: yes');
    expect(getLines(extractWith(result, createWithTeasers(3)))).toHaveLength(4);
  });

  test('a heading that repeats stays', () => {
    const createWithHeading = (index) =>
      createPage(index, { body: `<h2>Background</h2>${createParagraphs(TOPICS[index])}` });
    expect(
      getLines(extractWith(learnPattern([0, 1, 2].map(createWithHeading)), createWithHeading(3)))[0],
    ).toBe('Background');
  });

  test('keep and drop apply to the like elements of other pages', () => {
    const createWithBoxes = (index) =>
      createPage(index, {
        body: `${createParagraphs(TOPICS[index])}<div class="bio"><p>${AUTHORS[index]} has written about public works, planning and the council for many years.</p></div>`,
        afterMain: `<aside class="facts"><h3>Facts</h3><p>Built in 19${index}0</p></aside>`,
      });
    const result = learnPattern([0, 1, 2].map(createWithBoxes), {
      keep: ['built in 1910'],
      drop: ['Ana Ruiz has written'],
    });
    const { content } = extractWith(result, createWithBoxes(4));
    expect(content).toContain('Built in 1940');
    expect(content).not.toContain('has written');
  });

  const foreign = {
    html: `<div id="wiki"><div class="tools"><a href="/">Start</a></div><div class="page">${createParagraphs('museum')}</div></div>`,
  };

  test.each([
    ['share no template', [createPage(0), foreign]],
    ['have the same content', [createPage(0), createPage(0)]],
  ])('pages that %s are rejected', (message, pages) => {
    expect(() => learnPattern(pages)).toThrow(
      expect.objectContaining({ code: 'no_template', message: expect.stringContaining(message) }),
    );
  });

  test('a page without text is named', () => {
    expect(() => learnPattern([createPage(0), { html: '', name: 'b.html' }])).toThrow(
      'b.html: it has no text',
    );
  });

  test('a page with another template is reported and not used', () => {
    const result = learnPattern([createPage(0), foreign, createPage(1), createPage(2)]);
    expect(result).toEqual({
      ...learned,
      warnings: ['Not used: page 2 does not share the template of the other pages'],
    });
  });
});

describe('from one page', () => {
  const createWithAside = (index) =>
    createPage(index, {
      afterMain: `<aside><p class="credit">Photos by agency ${index}</p><p>Follow us</p><img class="map" src="/map${index}.png"></aside>`,
    });
  const page = createWithAside(0);
  const original = getLines(extract(page.html, { url: page.url, format: 'text' }));

  test('only the kept and dropped blocks change', () => {
    const index = findElements(parseHtml(page.html), () => true).findIndex(
      ({ className }) => className === 'credit',
    );
    const learned = learnPattern([page], {
      keep: [{ index }],
      drop: [{ selector: '.story > p:nth-of-type(2)' }],
    });
    expect(getLines(extractWith(learned, page))).toEqual([...original.toSpliced(1, 1), 'Photos by agency 0']);
    const { content } = extractWith(learned, createWithAside(1));
    expect(content).toContain('Photos by agency 1');
    expect(content).toContain(createParagraph('orchard', 1));
  });

  test('an image can be kept and dropped', () => {
    expect(
      extractWith(learnPattern([page], { keep: [{ selector: '.map' }] }), page, 'markdown').content,
    ).toContain('/map0.png');
    const illustrated = createPage(0, {
      body: `${createParagraphs('a', 2)}<img src="/1.jpg"><img src="/2.jpg">${createParagraphs('b', 2)}`,
    });
    const learned = learnPattern([illustrated], { drop: [{ selector: '[src="/1.jpg"]' }] });
    expect(extractWith(learned, illustrated, 'markdown').content.match(/\d\.jpg/g)).toEqual(['2.jpg']);
  });

  test('a block is kept inside a dropped element', () => {
    const learned = learnPattern([page], { keep: ['in year 3'], drop: [{ selector: '.story' }] });
    expect(extractWith(learned, page).content.match(/year \d/g)).toEqual(['year 3']);
  });

  test('text between line breaks is dropped alone', () => {
    const plain = createPage(0, {
      body: [0, 1, 2].map((index) => createParagraph('harbour', index)).join('<br><br>'),
    });
    expect(
      extractWith(learnPattern([plain], { drop: ['in year 2'] }), plain).content.match(/year \d/g),
    ).toEqual(['year 1', 'year 3']);
  });

  test.each([
    `It's "free"'] | //p | //a['`,
    'First line\nbody: //nav\r\nstrip: //p',
    'Escape \u001b[2J and no-break\u00a0space\u2028',
    `${'😀 long text '.repeat(40)}`,
  ])('text in a rule stays text: %j', (text) => {
    const hostile = createPage(0, {
      body: `${createParagraphs('a', 2)}<p>Offer: ${text}</p>${createParagraphs('b', 2)}`,
    });
    const learned = learnPattern([hostile], { drop: ['Offer:'] });
    const { rules, faults } = parsePattern(learned.pattern, 'learned');
    expect([faults, rules.map(({ directive }) => directive)]).toEqual([[], ['strip', 'test_url']]);
    expect(learned.pattern.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cs}]/u);
    const { content } = extractWith(learned, hostile);
    expect(content).not.toContain('Offer');
    expect(content.match(/year \d/g)).toHaveLength(4);
  });

  test.each([
    [{ title: 'news of the harbour', author: 'Ana Ruiz', date: '2024-03-10' }],
    [{ title: { selector: 'h1' }, author: { selector: '.writer' }, date: { selector: 'time' } }],
  ])('field rules are learned from %j', (corrections) => {
    const { pattern } = learnPattern([page], corrections);
    const learned = { pattern: `${pattern}autodetect_on_failure: no`, fileName: 'daily.example' };
    expect(extractWith(learned, createPage(2))).toMatchObject({
      title: 'News of the railway',
      authors: ['Carla Meyer'],
      published: '2024-03-12T08:00:00Z',
    });
  });

  test('the title cannot be kept, and a warning says so', () => {
    expect(learnPattern([page], { keep: [{ selector: 'h1' }] }).warnings).toEqual([
      expect.stringContaining('cannot be kept'),
    ]);
  });

  test.each([
    [{}, 'bad_option', 'two or more pages'],
    [{ keep: ['absent'] }, 'no_match', 'The keep text "absent"'],
    [{ drop: [' '] }, 'no_match', 'The drop text " "'],
    [{ date: '1999-01-01' }, 'no_match', 'The date text'],
    [{ date: { selector: 'h1' } }, 'no_match', 'No date can be read'],
    [{ drop: [{ index: 9999 }] }, 'no_match', 'no element'],
    [{ drop: [{ page: 1, index: 1 }] }, 'bad_option', 'page 1'],
  ])('%j is an error', (corrections, code, message) => {
    expect(() => learnPattern([page], corrections)).toThrow(
      expect.objectContaining({ code, message: expect.stringContaining(message) }),
    );
  });
});
