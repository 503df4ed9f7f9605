import { escapeText } from 'entities/escape';
import type { LabelledPage } from '../corpus.js';

const MIN_PARAGRAPH_LENGTH = 80;
const MIN_PARAGRAPH_COUNT = 5;

export const listParagraphs = ({ text = '' }: LabelledPage): string[] =>
  text.split('\n').filter(({ length }) => length >= MIN_PARAGRAPH_LENGTH);

/** Whether `page` is an article with enough paragraphs for a `TextSource`. */
export const isSourceArticle = (page: LabelledPage): boolean =>
  Boolean(page.url) &&
  (page.set === 'news' || page.type === 'article') &&
  listParagraphs(page).length >= MIN_PARAGRAPH_COUNT;

/** Samples HTML-escaped text of any length from the paragraphs of a real page. */
export class TextSource {
  readonly #paragraphs: readonly string[];
  readonly #random: () => number;
  #nextIndex = 0;

  constructor(paragraphs: readonly string[], random: () => number) {
    this.#paragraphs = paragraphs;
    this.#random = random;
  }

  /** Returns an integer from `min` to `max`, inclusive. */
  pickInteger(min: number, max: number): number {
    return min + Math.floor(this.#random() * (max - min + 1));
  }

  pickItem<Item>(items: readonly Item[]): Item {
    return items[this.pickInteger(0, items.length - 1)];
  }

  /** Concatenates `min` to `max` results of `createItem`. */
  repeatItem(min: number, max: number, createItem: (index: number) => string, separator = ''): string {
    return Array.from({ length: this.pickInteger(min, max) }, (_, index) => createItem(index)).join(
      separator,
    );
  }

  /** Returns the next paragraph. After the last one, paragraphs are recombined so that they are not duplicates. */
  takeParagraph(): string {
    const paragraph = this.#paragraphs.at(this.#nextIndex++);
    return paragraph ? escapeText(paragraph) : this.repeatItem(1, 4, () => `${this.takePhrase(8, 22)}.`, ' ');
  }

  /** Returns about `minWords` to `maxWords` consecutive words, capitalized and without final punctuation. */
  takePhrase(minWords: number, maxWords: number): string {
    const paragraph = this.pickItem(this.#paragraphs);
    // In scripts without spaces, two characters stand for a word.
    const words =
      paragraph.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|\S+\s*/gu) ?? [];
    const wordCount = this.pickInteger(minWords, maxWords);
    const start = this.pickInteger(0, Math.max(0, words.length - wordCount));
    const phrase = words
      .slice(start, start + wordCount)
      .join('')
      .replace(/^\P{L}+|[\s\p{P}]+$/gu, '');
    return escapeText(phrase.charAt(0).toUpperCase() + phrase.slice(1));
  }

  takeName(): string {
    return `${this.takePhrase(1, 1)} ${this.takePhrase(1, 1)}`;
  }

  takeImage(): string {
    return `<img src="/images/${this.pickInteger(1, 1e6)}.jpg" alt="">`;
  }

  takeLink(html: string): string {
    return `<a href="${this.pickItem(['', 'https://example.com'])}/${this.pickInteger(1, 1e6)}">${html}</a>`;
  }
}
