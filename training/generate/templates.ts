import type { TextSource } from './text-source.js';

/** Returns HTML. `wrap` encloses inline HTML in the element that the frame uses for its own paragraphs. */
type Template = (source: TextSource, wrap: (html: string) => string) => string;

const pickHeadingTag = (source: TextSource) => source.pickItem(['h2', 'h2', 'h3', 'h4']);
const createTag = (tag: string, html: string) => `<${tag}>${html}</${tag}>`;

function createList(source: TextSource, min: number, max: number, maxWords: number): string {
  const items = source.repeatItem(min, max, () => `<li>${source.takePhrase(2, maxWords)}</li>`);
  return createTag(source.pickItem(['ul', 'ul', 'ol']), items);
}

/** Content that is rare in the corpus, mostly because its blocks are short. */
export const CONTENT_TEMPLATES: Record<string, Template> = {
  dialogue(source, wrap) {
    const [open, close] = source.pickItem([
      ['“', '”'],
      ['"', '"'],
      ['— ', ''],
      ['«', '»'],
      ['「', '」'],
    ]);
    const createLine = () => {
      const speech = open + source.takePhrase(1, 9) + source.pickItem(['.', '?', '!', '…']) + close;
      return source.pickItem([
        speech,
        speech,
        `${speech} ${source.takePhrase(2, 6)}.`,
        `${source.takePhrase(2, 8)}.`,
      ]);
    };
    return source.repeatItem(
      2,
      5,
      () => wrap(source.takeParagraph()) + source.repeatItem(4, 28, () => wrap(createLine())),
    );
  },
  verse(source, wrap) {
    const createLine = () => source.takePhrase(3, 8) + source.pickItem(['', '', ',', '.']);
    const createStanza = source.pickItem([
      () => wrap(source.repeatItem(3, 6, createLine, '<br>')),
      () => source.repeatItem(3, 6, () => wrap(createLine())),
      () =>
        createTag(
          'div',
          source.repeatItem(3, 6, () => createTag('div', createLine())),
        ),
    ]);
    return source.repeatItem(2, 9, createStanza);
  },
  transcript(source, wrap) {
    const speakers = [source.takeName(), source.takeName(), source.takeName().toUpperCase()];
    const createSpeech = () =>
      source.pickItem([
        source.takeParagraph(),
        `${source.takePhrase(1, 6)}.`,
        `${source.takePhrase(4, 14)}?`,
      ]);
    const createTurn = source.pickItem([
      () => wrap(`<strong>${source.pickItem(speakers)}:</strong> ${createSpeech()}`),
      () => wrap(`${source.pickItem(speakers)}: ${createSpeech()}`),
      (index: number) =>
        wrap(`<b>${source.pickItem(speakers)}</b> [00:${10 + index}]`) + wrap(createSpeech()),
    ]);
    return source.repeatItem(10, 45, createTurn);
  },
  changelog(source) {
    const hasLinks = source.pickItem([true, false]);
    const createChange = () =>
      `<li>${source.takePhrase(3, 14)} ${hasLinks ? `(${source.takeLink(`#${source.pickInteger(10, 9999)}`)})` : ''}</li>`;
    const createGroup = () =>
      `<h3>${source.pickItem(['Added', 'Changed', 'Fixed', 'Removed'])}</h3><ul>${source.repeatItem(1, 6, createChange)}</ul>`;
    return source.repeatItem(3, 12, (index) => {
      const version = `3.${20 - index}.${source.pickInteger(0, 9)}`;
      return `<h2>${hasLinks ? source.takeLink(version) : version} (2021-0${source.pickInteger(1, 9)}-14)</h2>${source.repeatItem(1, 2, createGroup)}`;
    });
  },
  legal(source, wrap) {
    const tag = pickHeadingTag(source);
    const createClause = (index: number) =>
      wrap(`(${index + 1}) ${source.takePhrase(8, 30)}:`) +
      source.repeatItem(0, 4, (item) => wrap(`(${'abcd'[item]}) ${source.takePhrase(2, 12)};`));
    return source.repeatItem(
      4,
      14,
      (index) =>
        createTag(tag, `§ ${index + 1} ${source.takePhrase(1, 4)}`) + source.repeatItem(1, 3, createClause),
    );
  },
  faq(source, wrap) {
    const createEntry = source.pickItem([
      (question: string, answer: string) =>
        `<details><summary>${question}</summary>${wrap(answer)}</details>`,
      (question: string, answer: string) => `<dl><dt>${question}</dt><dd>${answer}</dd></dl>`,
      (question: string, answer: string) => `<div><h3>${question}</h3><div>${wrap(answer)}</div></div>`,
      (question: string, answer: string) => wrap(`<strong>${question}</strong>`) + wrap(answer),
    ]);
    return source.repeatItem(4, 14, () =>
      createEntry(
        `${source.takePhrase(4, 10)}?`,
        source.pickItem([source.takeParagraph(), `${source.takePhrase(1, 10)}.`]),
      ),
    );
  },
  'photo-essay'(source, wrap) {
    const createCaption = () => `${source.takePhrase(6, 35)}. ${source.pickItem(['', source.takeName()])}`;
    const createPhoto = source.pickItem([
      () => `<figure>${source.takeImage()}<figcaption>${createCaption()}</figcaption></figure>`,
      () => `<div><div>${source.takeImage()}</div><p class="caption">${createCaption()}</p></div>`,
    ]);
    return wrap(source.takeParagraph()) + createTag('div', source.repeatItem(12, 40, createPhoto));
  },
  list: (source, wrap) =>
    source.repeatItem(
      1,
      3,
      () => wrap(`${source.takePhrase(4, 14)}:`) + createList(source, 8, 50, source.pickItem([3, 6, 12])),
    ),
  table(source) {
    const columnCount = source.pickInteger(1, 5);
    const createRow = (tag: string, createCell: () => string) =>
      `<tr>${createTag(tag, source.takePhrase(1, 3))}${source.repeatItem(columnCount, columnCount, () => createTag(tag, createCell()))}</tr>`;
    const createValue = source.pickItem([
      () => `${source.pickInteger(1, 9999)}`,
      () => source.takePhrase(1, 4),
    ]);
    const rows =
      createRow('th', () => source.takePhrase(1, 2)) +
      source.repeatItem(5, 50, () => createRow('td', createValue));
    return `${createTag(pickHeadingTag(source), source.takePhrase(2, 5))}<table>${rows}</table>`;
  },
  code(source, wrap) {
    const createName = () => source.takePhrase(1, 1).toLowerCase();
    const createStatement = () =>
      source.pickItem([
        `${createName()} = ${createName()}(${source.pickInteger(0, 99)});`,
        `$ ${createName()} --${createName()}`,
      ]);
    const wrapperTag = source.pickItem(['div', 'figure', 'section']);
    return source.repeatItem(
      2,
      8,
      () =>
        wrap(`${source.takePhrase(3, 16)}:`) +
        createTag(wrapperTag, `<pre><code>${source.repeatItem(1, 12, createStatement, '\n')}</code></pre>`),
    );
  },
  short: (source, wrap) => source.repeatItem(1, 2, () => wrap(`${source.takePhrase(10, 35)}.`)),
  long: (source, wrap) => source.repeatItem(80, 160, () => wrap(source.takeParagraph())),
};

/** Boilerplate that has as much text as an article, or is inside one. */
export const BOILERPLATE_TEMPLATES: Record<string, Template> = {
  teasers(source) {
    const [itemTag, headingTag] = [source.pickItem(['article', 'div']), pickHeadingTag(source)];
    const createTeaser = () =>
      createTag(
        itemTag,
        `${source.takeLink(source.takeImage())}${createTag(headingTag, source.takeLink(source.takePhrase(5, 11)))}<p>${source.takeParagraph()}</p>`,
      );
    return createTag('div', source.repeatItem(4, 16, createTeaser));
  },
  gallery(source) {
    const slideCount = source.pickInteger(6, 30);
    const [listTag, itemTag] = source.pickItem([
      ['ul', 'li'],
      ['div', 'div'],
    ]);
    const [separator, headingTag] = [
      source.pickItem(['/', ' / ', ' of ']),
      source.pickItem(['h2', 'h3', 'div']),
    ];
    const createSlide = (index: number) =>
      createTag(
        itemTag,
        `${source.takeImage()}${createTag(headingTag, `${index + 1}${separator}${slideCount} ${source.takePhrase(3, 8)}`)}<p>${source.takeParagraph()}</p><div>${source.takeName()}</div>`,
      );
    const className = source.pickItem(['gallery', 'slideshow', 'carousel', 'inline-gallery', 'slider']);
    return `<div class="${className}"><div>${source.takePhrase(2, 6)}</div>${createTag(listTag, source.repeatItem(slideCount, slideCount, createSlide))}</div>`;
  },
  likes(source) {
    const action = source.pickItem(['liked this', 'likes this', 'reblogged this', 'reposted this', '']);
    const createLike = () =>
      `<li>${source.takeLink(source.takeImage())} ${source.takeLink(source.takeName())} ${action}</li>`;
    return `<div><ol>${source.repeatItem(15, 80, createLike)}</ol></div>`;
  },
};
