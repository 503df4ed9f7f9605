import type { Preview } from '../../../jobs/preview/card.js';
import { callApi } from '../api.js';
import { RemoteImage } from '../components/content.js';
import { JobForm, UrlBar } from '../components/controls.js';
import { ErrorNotice, Output } from '../components/output.js';
import { createJsonView, Tabs } from '../components/tabs.js';
import { describeFailure, describeStatus } from '../errors.js';
import { completeUrl, detectDirection, formatDate, joinWithDots } from '../format.js';
import type { Panel } from '../panel.js';
import { useParameter, useRequest } from '../state/hooks.js';

export const previewPanel: Panel = {
  id: 'preview',
  label: 'Link preview',
  heading: 'A card for any link',
  description: 'The title, a description and the right picture, also for pages that declare none.',
  Body: PreviewForm,
};

function PreviewForm() {
  const url = useParameter('url');
  const request = useRequest<Preview>();
  const fetchPreview = () =>
    request.run((signal) =>
      callApi(`v1/preview?${new URLSearchParams({ url: completeUrl(url.value) })}`, { signal }),
    );
  return (
    <>
      <JobForm onSubmit={fetchPreview}>
        <UrlBar label="Link" field={url} action="Preview" placeholder="https://example.com/page" />
      </JobForm>
      <Output request={request}>{(preview) => <PreviewResult preview={preview} />}</Output>
    </>
  );
}

function describeIncompleteCard(code: string) {
  const { summary, advice } = describeFailure({ code, message: '' });
  return { summary: `This card is incomplete. ${summary}`, advice };
}

function PreviewResult({ preview }: { preview: Preview }) {
  const json = createJsonView('JSON', preview);
  return (
    <>
      {preview.status !== 'ok' && <ErrorNotice kind="warning" error={describeStatus(preview.status)} />}
      {preview.cutShort && <ErrorNotice kind="warning" error={describeIncompleteCard(preview.cutShort)} />}
      <Tabs views={[{ ...json, label: 'Card', render: () => <Card preview={preview} /> }, json]} />
    </>
  );
}

function Card({ preview }: { preview: Preview }) {
  const { title, description, image, siteName, icon, url, author, published } = preview;
  return (
    <a class="card" href={url ?? undefined} target="_blank" rel="noreferrer">
      <RemoteImage src={image?.url} alt={image?.alt ?? ''} />
      <div dir={detectDirection(title)}>
        <p class="kicker">
          <RemoteImage src={icon} />
          {siteName}
        </p>
        <h2>{title}</h2>
        {description && <p dir="auto">{description}</p>}
        <p class="byline">{joinWithDots(author, formatDate(published))}</p>
      </div>
    </a>
  );
}
