import { useState } from 'preact/hooks';
import type { OmittedCounts } from '../../../../formats/feeds/feed.js';
import { Content } from '../../components/content.js';
import { CopyButton } from '../../components/controls.js';
import { ErrorNotice, Notice } from '../../components/output.js';
import { describeFailure } from '../../errors.js';
import { detectDirection, formatCount, formatDate, joinWithDots } from '../../format.js';
import type { JsonFeed, JsonFeedItem } from './request.js';

const OMISSION_CAUSES: Record<keyof OmittedCounts, string> = {
  filtered: 'dropped by the filters',
  failed: 'dropped for lack of full text',
  capped: 'past the item limit',
  pending: 'still loading (build the feed again to see them)',
};

export function Subscription({ url }: { url: string | undefined }) {
  if (!url) return <Notice>The form has changed. Build the feed again to get its URL.</Notice>;
  return (
    <div class="subscription">
      <strong>Subscribe to</strong>
      <a href={url}>{url}</a>
      <CopyButton getContent={() => url} />
    </div>
  );
}

function summarizeCounts({ items, _unhusk }: JsonFeed): string {
  const omitted = Object.entries(_unhusk?.omitted ?? {}) as [keyof OmittedCounts, number][];
  const totalCount = omitted.reduce((sum, [, count]) => sum + count, items.length);
  const failedCount = items.filter((item) => item._unhusk).length;
  const parts = [
    `${items.length - failedCount} with full text`,
    failedCount > 0 && `${failedCount} with a summary only`,
    ...omitted.map(([cause, count]) => `${count} ${OMISSION_CAUSES[cause]}`),
  ];
  return `The source has ${formatCount(totalCount, 'item')}: ${parts.filter(Boolean).join(', ')}.`;
}

export function FeedItems({ feed }: { feed: JsonFeed }) {
  return (
    <div class="result items">
      <header>
        <h2 dir={detectDirection(feed.title)}>{feed.title}</h2>
        <p class="byline">{summarizeCounts(feed)}</p>
      </header>
      {feed.items.map((item) => (
        <FeedItem key={item} item={item} />
      ))}
    </div>
  );
}

/**
 * The content is rendered only while the item is open, so that listing titles loads no images. A failure has no
 * advice, because the user cannot change the item's URL.
 */
function FeedItem({ item }: { item: JsonFeedItem }) {
  const [isOpen, setOpen] = useState(false);
  const failure = item._unhusk?.failure;
  const authors = item.authors?.map(({ name }) => name).join(', ');
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <span class="title" dir={detectDirection(item.title)}>
          {item.title ?? item.url ?? 'Untitled'}
        </span>
        <span class="byline">{joinWithDots(authors, formatDate(item.date_published))}</span>
        <span class={failure ? 'badge warning' : 'badge'}>{failure ? 'Summary only' : 'Full text'}</span>
      </summary>
      {isOpen && failure && (
        <ErrorNotice kind="warning" error={{ ...describeFailure(failure), advice: undefined }} />
      )}
      {isOpen && <Content html={item.content_html} />}
    </details>
  );
}
