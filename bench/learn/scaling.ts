import { extract } from '../../src/core/extract/extract.js';
import { parseHtml } from '../../src/core/html/parse.js';
import type { Document, Element } from '../../src/core/html/tree.js';
import {
  findElementsByValue,
  inferRecordSelector,
  inferSelector,
  learnPattern,
} from '../../src/core/learn/index.js';
import { measureMs } from '../timing.js';

const repeat = (count: number, createHtml: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => createHtml(index)).join('');

const wrapInTemplate = (title: string, content: string) =>
  `<html lang="en"><title>${title}</title><nav class="menu"><a href="/">Home</a></nav><main><h1>${title}</h1>
  <p class="byline">By Ana Ruiz, <time datetime="2024-03-10">10 March 2024</time></p>${content}</main><footer>© Site</footer>`;

/** 10,000 sections are 3 MB. */
const createArticle = (count: number, topic: string) =>
  wrapInTemplate(
    `The ${topic}`,
    repeat(
      count,
      (
        index,
      ) => `<section><h2>Part ${index} of the ${topic}</h2><p>The ${topic} was surveyed in year ${index} of the project, and the engineers
      found that its <em>condition</em> had changed more than anyone had expected, so the council asked for another report.</p>
      <div class="share"><a href="/share">Share</a></div></section>`,
    ),
  );

const createList = (count: number, topic: string) =>
  wrapInTemplate(
    `The ${topic}`,
    `<ul>${repeat(
      count,
      (index) =>
        `<li class="product post-${index}"><h2><a href="/${index}">The ${topic} no. ${index}.</a></h2><span>€${index}</span><span>In stock</span>`,
    )}</ul>`,
  );

const findRecordTitle = (document: Document, index: number): Element =>
  findElementsByValue(document, `no. ${index}.`)[0].element;

function createInferenceJob(infer: (document: Document, example: Element, other: Element) => unknown) {
  return (count: number) => {
    const html = createList(count, 'lamp');
    const document = parseHtml(html);
    const [example, other] = [findRecordTitle(document, count - 2), findRecordTitle(document, 3)];
    return { pages: [html], run: () => infer(document, example, other) };
  };
}

function createLearningJob(createPage: typeof createList, topics: string[], corrections = {}) {
  return (count: number) => {
    const pages = topics.map((topic) => createPage(count, topic));
    return {
      pages,
      run: () =>
        learnPattern(
          pages.map((html) => ({ html })),
          corrections,
        ),
    };
  };
}

const JOBS = {
  'pattern, two articles': createLearningJob(createArticle, ['harbour', 'orchard']),
  'pattern, two lists': createLearningJob(createList, ['lamp', 'desk']),
  'corrections, one article': createLearningJob(createArticle, ['harbour'], {
    keep: ['Share'],
    drop: ['in year 70 of'],
    date: '2024-03-10',
  }),
  'corrections, one list': createLearningJob(createList, ['lamp'], {
    keep: ['© Site'],
    drop: ['In stock'],
    title: 'The lamp',
  }),
  'value in a list': createInferenceJob((document) => findElementsByValue(document, 'in stock')),
  'selector, one element': createInferenceJob((document, example) => inferSelector(document, [example])),
  'selector, repeated field': createInferenceJob((document, example, other) =>
    inferSelector(document, [example], { isRepeated: true, excluded: [other] }),
  ),
  'selector, record': createInferenceJob((document, example) => inferRecordSelector(document, [example])),
};

const RECORD_COUNTS = [1000, 10_000];

/** Prints the time of each job as a multiple of extracting its pages. If it is linear, the multiple is constant. */
export function printLearningScaling(): void {
  const rows = Object.entries(JOBS).map(([name, createJob]) => {
    const cells = RECORD_COUNTS.flatMap((count) => {
      const { pages, run } = createJob(count);
      const [learningMs, extractionMs] = [run, () => pages.map((html) => extract(html))].map((callback) =>
        Math.min(measureMs(callback), measureMs(callback)),
      );
      return [
        [`${count} records, ms`, Math.round(learningMs)],
        [`${count}, × extract`, Number((learningMs / extractionMs).toFixed(1))],
      ];
    });
    return [name, Object.fromEntries(cells)];
  });
  console.table(Object.fromEntries(rows));
}
