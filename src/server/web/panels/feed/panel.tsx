import { useState } from 'preact/hooks';
import { Checkbox, JobForm, NumberField, Select, TextField, UrlBar } from '../../components/controls.js';
import { Output } from '../../components/output.js';
import type { Panel } from '../../panel.js';
import { useRequest } from '../../state/hooks.js';
import { ItemChooser } from './item-chooser.js';
import type { BuiltFeed, FeedFields } from './request.js';
import { createFeedQuery, createSubscriptionUrl, fetchFeed, useFeedFields } from './request.js';
import { FeedItems, Subscription } from './result.js';

const FORMATS = { rss: 'RSS', atom: 'Atom', json: 'JSON Feed' };

export const feedPanel: Panel = {
  id: 'feed',
  label: 'Full-text feed',
  heading: 'Whole articles in your feed reader',
  description: 'Enter a feed, a site, or a page with a list of items, to get a URL to subscribe to.',
  Body: FeedForm,
};

function FeedForm() {
  const fields = useFeedFields();
  const request = useRequest<BuiltFeed>();
  const buildFeed = () => request.run((signal) => fetchFeed(createFeedQuery(fields), signal));
  return (
    <>
      <JobForm onSubmit={buildFeed}>
        <UrlBar
          label="Feed or site URL"
          field={fields.url}
          action="Build feed"
          placeholder="https://example.com/feed.xml"
        />
        <div class="options">
          <Checkbox label="Links" field={fields.links} />
          <Checkbox label="Images" field={fields.images} />
          <Checkbox label="Keep failed items" field={fields.keepFailed} />
          <NumberField label="Items" field={fields.max} min={1} placeholder="all" />
          <Select label="Format" field={fields.format} options={FORMATS} />
        </div>
        <AdvancedFields fields={fields} />
      </JobForm>
      <ItemChooser fields={fields} onChange={buildFeed} />
      <Output request={request}>
        {(builtFeed) => (
          <>
            <Subscription url={createSubscriptionUrl(builtFeed, fields)} />
            <FeedItems feed={builtFeed.feed} />
          </>
        )}
      </Output>
    </>
  );
}

function AdvancedFields({ fields }: { fields: FeedFields }) {
  const { keep, drop, selector, prune, strip, itemSelector } = fields;
  const [isInitiallyOpen] = useState([keep, drop, selector, strip, itemSelector].some(({ value }) => value));
  return (
    <details class="advanced" open={isInitiallyOpen}>
      <summary>Filters and selectors</summary>
      <div class="fields">
        <TextField label="Keep only items with" field={keep} placeholder="ferry, night bus" />
        <TextField label="Drop items with" field={drop} placeholder="sponsored, title:podcast" />
        <p>
          Separate words or phrases with commas. Start one with title:, text:, author: or category: to search
          only there.
        </p>
        <TextField label="Article selector" field={selector} placeholder="automatic" />
        <TextField label="Strip elements" field={strip} placeholder=".advert, .share-buttons" />
        {selector.value && <Checkbox label="Remove clutter inside the article" field={prune} />}
        <TextField
          label="Item selector, for a page without a feed"
          field={itemSelector}
          placeholder="automatic"
        />
      </div>
    </details>
  );
}
