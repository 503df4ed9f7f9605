import { describe, expect, test } from 'vitest';
import { buildPage, extractText, FIRST_PARAGRAPHS, PARAGRAPHS } from '../../../test/article-page.js';
import { extract } from '../../index.js';

describe('replies', () => {
  const renderReplies = (name) =>
    ['ann', 'bo', 'cy']
      .map(
        (author, index) =>
          `<div class="${name}"><div><a href="/u/${author}">${author}</a></div><p>Reply ${index} from someone who has taken this ferry every week for years, and has views on it.</p><button>Reply</button></div>`,
      )
      .join('');

  test.each([
    ['with a comment class', `<div>${renderReplies('comment')}</div>`],
    ['under a heading', `<div><h3>3 responses</h3>${renderReplies('e3')}</div>`],
  ])('%s are excluded from the content, and returned with comments: true', (_, after) => {
    const { content, comments } = extract(buildPage(FIRST_PARAGRAPHS, { after }), {
      format: 'text',
      comments: true,
    });
    expect(content).toBe(PARAGRAPHS.slice(0, 2).join('\n\n'));
    expect(comments).toMatch(/^ann\n\nReply 0.*\n\nbo\n\nReply 1.*\n\ncy\n\nReply 2.*it\.$/);
  });

  test('are the content of a forum thread, each with its author', () => {
    expect(extractText(buildPage(renderReplies('post')), { url: 'https://example.com/forum/12' })).toMatch(
      /^ann\n\nReply 0.*\n\nbo\n\nReply 1.*\n\ncy\n\nReply 2.*it\.$/,
    );
  });
});
