import { expect, test } from 'vitest';
import { extract } from '../extract/extract.js';
import { appendStructuredData } from './join.js';

const url = 'https://forum.example.com/threads/kettle.12/';
const POSTS = [
  [
    'ann_1',
    'My kettle takes twice as long to boil as it did last year. Has anyone else had this problem, and how did you fix it?',
  ],
  [
    'Hal',
    'That is limescale on the element. Boil some vinegar in it, leave it for an hour, and rinse it well. Thanks for asking!',
  ],
  [
    'Bo Li',
    'I think citric acid works too, and it does not smell. I use two spoons of it every month and my kettle is like new.',
  ],
];
const createThread = (createPost, wrap = (html) => html) =>
  `<html lang="en"><title>Slow kettle | Home Forum</title><nav><a href="/members/me/">My profile</a></nav><h1>Slow kettle</h1>
  <div class="thread">${wrap(POSTS.map(([author, text], index) => createPost(author, text, index + 1)).join(''))}</div>`;
const createPanel = (author) =>
  `<a class="username" href="/members/${author}/">${author}</a><div>Joined: Jan 9, 2010</div><div>Posts: 52</div>`;

const THREADS = {
  articles: createThread(
    (
      author,
      text,
      day,
    ) => `<article class="message" id="post-${day}"><div class="user">${createPanel(author)}</div><div class="main">
      <header><a href="#post-${day}"><time datetime="2024-03-0${day}">March ${day}, 2024</time></a></header>
      <div class="message-body">${text}</div><div class="signature">Sent from my shed</div><footer><a href="/reply">Reply</a> <a href="/quote">Quote</a></footer></div></article>`,
  ),
  'table rows': createThread(
    (author, text, day) =>
      `<tr class="post" id="post-${day}"><td>${createPanel(author)}</td><td><div>Posted: March ${day}, 2024</div><div class="postbody">${text}</div></td></tr>`,
    (html) => `<table>${html}</table>`,
  ),
  'list items': createThread(
    (author, text, day) =>
      `<li class="post" id="post-${day}"><p class="author">by <strong>${author}</strong> » March ${day}, 2024</p><p>${text}</p></li>`,
    (html) => `<ol>${html}</ol>`,
  ),
};

test.each(Object.entries(THREADS))('reads a thread of %s', (_, html) => {
  const page = extract(html, { url, structured: true });
  expect(page.pageType).toBe('forum');
  expect(page.structured.posts).toEqual(
    POSTS.map(([author, content], index) => ({
      author,
      published: `2024-03-0${index + 1}`,
      content,
      url: `${url}#post-${index + 1}`,
      replyTo: null,
    })),
  );
});

test.each(Object.entries(THREADS))(
  'each post of a thread of %s starts a chunk with its author and date',
  (_, html) => {
    const { chunks, content } = extract(html, { url, chunks: { size: 5000 } });
    expect(chunks.map(({ headings }) => headings)).toEqual(
      POSTS.map(([author], index) => [`${author}, March ${index + 1}, 2024`]),
    );
    for (const [index, [, text]] of POSTS.entries()) expect(chunks[index].content).toContain(text);
    expect(content).toBe(extract(html, { url, structured: true }).content);
  },
);

test('a heading in a post stays under the heading of the post', () => {
  const html = THREADS.articles.replace(
    POSTS[1][1],
    `<p>${POSTS[1][1]}</p><h2>Why it works</h2><p>The acid dissolves the scale that I mentioned, so the element heats the water directly.</p>`,
  );
  expect(extract(html, { url, chunks: { size: 5000 } }).chunks[2].headings).toEqual([
    'Hal, March 2, 2024',
    'Why it works',
  ]);
});

test('a selector gives its elements unchanged', () => {
  expect(extract(THREADS.articles, { url, selector: '.message-body' }).content).toBe(
    POSTS.map(([, text]) => text).join('\n\n'),
  );
});

test('the author of a post is not its editor', () => {
  const createCard = (
    action,
    name,
  ) => `<div class="post-signature"><div class="user-info"><div class="user-action-time">${action}
    <span title="2024-03-0${action === 'edited' ? 9 : 1} 10:00:00Z">last year</span></div><div class="user-details"><a href="/users/${name}">${name}</a> 1,024</div></div></div>`;
  const html = createThread(
    (author, text) =>
      `<div class="answer"><div class="post-body"><p>${text}</p></div><div>${createCard('edited', 'Editor')}${createCard('answered', author)}</div></div>`,
  );
  const { structured, content } = extract(html, {
    url: 'https://example.com/questions/1/kettle',
    structured: true,
  });
  expect(structured.posts).toMatchObject(
    POSTS.map(([author, text]) => ({ author, content: text, published: '2024-03-01T10:00:00Z' })),
  );
  expect(content).toBe(POSTS.map(([author, text]) => `## ${author}, 2024-03-01\n\n${text}`).join('\n\n'));
});

const NEUTRAL_THREADS = {
  'utility classes': createThread(
    (
      author,
      text,
      day,
    ) => `<div class="px-4 border"><div class="font-bold">${author} · <span class="text-sm">March ${day}, 2024 19:44</span></div>
      <div class="mt-2"><p>${text}</p></div><button>Reply</button></div>`,
  ),
  'generated classes': createThread(
    (
      author,
      text,
      day,
    ) => `<div class="sc-a"><div class="sc-b"><div class="sc-c">${author}</div><div class="sc-d">March ${day}, 2024 at 7:16 pm</div></div>
      <div class="sc-e"><p>${text}</p></div><button>Reply</button></div>`,
  ),
  'a table without classes': createThread(
    (author, text, day) => `<tr><td><div><b>${author}</b></div><div>Posts: 52</div></td>
      <td><div>Posted: March ${day}, 2024 19:44</div><div><p>${text}</p></div></td></tr>`,
    (html) => `<table>${html}</table>`,
  ),
};

test.each(Object.entries(NEUTRAL_THREADS))('finds unmarked names by their timestamps in %s', (_, html) => {
  const { structured, content } = extract(html, { url, structured: true });
  expect(structured.posts).toMatchObject(
    POSTS.map(([author, text], index) => ({
      author,
      content: text,
      published: expect.stringContaining(`2024-03-0${index + 1}`),
    })),
  );
  for (const [author, text] of POSTS)
    expect(content).toMatch(new RegExp(`^## ${author}, March[^#]*${text.slice(0, 40)}`, 'm'));
});

test('finds the unmarked name of an opening post that has its own template', () => {
  const opening = `<section><div><p>Cy · <span>March 1, 2024 08:00</span></p><div><p>${POSTS[0][1].replaceAll('kettle', 'iron')}</p></div></div></section>`;
  const html = NEUTRAL_THREADS['utility classes'].replace(
    '<div class="thread">',
    `<article>${opening}</article>$&`,
  );
  const { posts } = extract(html, { url, structured: true }).structured;
  expect(posts.map(({ author }) => author)).toEqual(['Cy', ...POSTS.map(([author]) => author)]);
});

test('reads the comments on answers from two templates, with names in any script or in digits', () => {
  const createRemark = (name, index) => {
    const link = `<a class="comment-user" href="/users/${index}">${name}</a> <span>2 days ago</span>`;
    const text = `Remark number ${index} adds that this works for irons too.`;
    return index < 2
      ? `<li class="comment"><span class="comment-copy">${text}</span> ${link}</li>`
      : `<div id="follow-up-${index}"><div class="row">${link}</div><div class="text">${text}</div></div>`;
  };
  const commenters = ['8128', 'Дмитрий', 'Cy', 'Di', 'Ed', 'Flo'];
  const html = createThread(
    (
      author,
      text,
      day,
    ) => `<div class="answer"><div class="post-body"><p>${text}</p><p>${text.toUpperCase()}</p></div>
      <div class="user-details"><a href="/users/${author}">${author}</a></div>
      <section>${[2 * day - 2, 2 * day - 1].map((index) => createRemark(commenters[index], index)).join('')}</section></div>`,
  );
  const { posts } = extract(html, {
    url: 'https://example.com/questions/1/kettle',
    structured: true,
  }).structured;
  expect(posts.map(({ author, replyTo }) => [author, replyTo])).toEqual(
    POSTS.flatMap(([author], index) => [
      [author, null],
      [commenters[2 * index], 3 * index],
      [commenters[2 * index + 1], 3 * index],
    ]),
  );
});

test('the preview of the parent post gives a reply neither its author, its date nor its text', () => {
  const preview = `<div component="post/parent"><a href="/members/ann_1/">ann_1</a> <time datetime="2024-03-01">March 1, 2024</time><p>${POSTS[0][1]}</p></div>`;
  const html = THREADS.articles.replace('id="post-2">', `id="post-2">${preview}`);
  expect(extract(html, { url, structured: true }).structured.posts[1]).toMatchObject({
    author: 'Hal',
    published: '2024-03-02',
    content: POSTS[1][1],
  });
});

const createComment = (
  author,
  text,
  replies = '',
) => `<li class="comment"><article class="comment-body"><footer class="comment-meta">
  <div class="comment-author"><b class="fn">${author}</b> says:</div><span class="date">2 days ago</span></footer>
  <div class="comment-content"><p>${text}</p></div></article><ol class="children">${replies}</ol></li>`;
const createArticle = (comments) => `<title>Descaling</title><article><h1>Descaling</h1>
  ${[1, 2, 3, 4, 5].map((step) => `<p>In step ${step}, the scale that hard water leaves on the element dissolves, and the kettle needs less time and power to boil.</p>`).join('')}</article>
  <div class="comments-area"><ol class="comment-list">${comments}</ol>
  <form><p class="comment-form-author"><label>Name *</label><input></p><p>Your email address will not be published in 2024.</p></form></div>`;

test('reads nested comments, and leaves a relative date unknown', () => {
  const html = createArticle(
    createComment(...POSTS[0], createComment(...POSTS[1])) + createComment(...POSTS[2]),
  );
  const { structured, content, comments } = extract(html, { structured: true, comments: true });
  expect(structured.posts).toEqual(
    POSTS.map(([author, text], index) => ({
      author,
      published: null,
      content: text,
      url: null,
      replyTo: index === 1 ? 0 : null,
    })),
  );
  expect(comments).toMatch(/^### ann_1\n[\s\S]*^### Hal\n[\s\S]*^### Bo Li\n/m);
  expect(content).not.toContain('Hal');
});

test('a comment form is not a post', () => {
  expect(extract(createArticle(''), { structured: true }).structured.posts).toBeUndefined();
});

test('joining pages omits the repeated question, renumbers replies and fills unknown fields', () => {
  const createPost = (author, replyTo = null) => ({
    author,
    published: null,
    content: { blocks: [], footnotes: [] },
    url: null,
    replyTo,
  });
  const data = {
    schemaOrg: [{ name: 'a' }],
    posts: [createPost('asker'), createPost('first')],
    items: [{ url: '/1' }],
    recipe: { name: 'Pie', ingredients: ['flour'], instructions: [] },
  };
  appendStructuredData(data, {
    schemaOrg: [{ name: 'a' }, { name: 'b' }],
    posts: [createPost('asker'), createPost('comment', 0), createPost('second'), createPost('reply', 2)],
    items: [{ url: '/1' }, { url: '/2' }],
    recipe: { name: 'Pie', ingredients: [], instructions: ['Bake.'] },
  });
  expect(data).toEqual({
    schemaOrg: [{ name: 'a' }, { name: 'b' }],
    posts: [
      createPost('asker'),
      createPost('first'),
      createPost('comment', 0),
      createPost('second'),
      createPost('reply', 3),
    ],
    items: [{ url: '/1' }, { url: '/2' }],
    recipe: { name: 'Pie', ingredients: ['flour'], instructions: ['Bake.'] },
  });
});
