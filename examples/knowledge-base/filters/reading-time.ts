import { defineFilter } from 'unhusk/filters';

export default defineFilter({
  description: 'Adds the minutes that a text takes to read',
  options: (z) => ({ wordsPerMinute: z.number().positive().default(230) }),
  accepts: (document) => !document.isHtml,
  run(document, { wordsPerMinute }) {
    const wordCount = document.text().split(/\s+/).length;
    return document.with({ fields: { minutes: Math.ceil(wordCount / wordsPerMinute) } });
  },
});
