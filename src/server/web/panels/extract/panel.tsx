import { useRef } from 'preact/hooks';
import type { Page } from '../../../../core/extract/page.js';
import { callApi } from '../../api.js';
import { Checkbox, JobForm, TextArea, TextField, UrlBar } from '../../components/controls.js';
import { JobLink } from '../../components/links.js';
import { Output } from '../../components/output.js';
import { completeUrl, formatBytes } from '../../format.js';
import type { Panel } from '../../panel.js';
import type { Field } from '../../state/hooks.js';
import { useFlag, useParameter, useRequest, useStoredValue } from '../../state/hooks.js';
import { removeCredentials } from '../../state/job.js';
import { FileInput } from './file-input.js';
import { ExtractResult } from './result.js';

export const extractPanel: Panel = {
  id: 'extract',
  label: 'Extract',
  heading: 'Just what you came to read',
  description:
    'Enter a page’s URL, paste its HTML or drop a file, to get the content and its metadata without the clutter.',
  Body: ExtractForm,
};

/** A result with its source, which the form may no longer show. */
interface ExtractedPage {
  page: Page;
  /** Without credentials, because it is stored. */
  url: string;
  localPage?: string | File;
}

/** The Fix panel cannot open such a file, so it fetches the page. */
const WEB_ARCHIVE_NAME = /\.mht(?:ml)?$/i;
const RESULT_OPTIONS = { format: 'html', allFormats: true, explain: true, structured: true };

/** The server detects the type from the bytes and the name, as the CLI does. Browsers guess it unreliably. */
async function uploadFile(file: File, options: object, signal: AbortSignal): Promise<Page> {
  if (file.size === 0) throw new Error(`${file.name} is empty.`);
  const entries = Object.entries({ ...options, name: file.name }).filter(([, value]) => value !== undefined);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. If it has been changed or moved, choose it again.`);
  });
  const body = new Blob([bytes], { type: 'application/octet-stream' });
  return callApi(`v1/extract?${new URLSearchParams(entries)}`, { body, signal });
}

function FixLink({
  result: { page, url, localPage },
  typedUrl,
}: {
  result: ExtractedPage;
  typedUrl: string;
}) {
  if (page.method === 'document') return null;
  const pageUrl = (removeCredentials(typedUrl) === url ? typedUrl : url) || (page.url ?? '');
  return (
    <p class="result-action">
      <JobLink panelId="fix" parameters={{ url: pageUrl }} values={{ localPage }}>
        Wrong? Fix this site
      </JobLink>
    </p>
  );
}

function ExtractForm() {
  const source = useStoredValue<'url' | 'html' | 'file'>('source', 'url');
  const url = useParameter('url');
  const html = useStoredValue('html', '');
  const file = useStoredValue<File | undefined>('file', undefined);
  const originalUrl = useParameter('originalUrl');
  const selector = useParameter('selector');
  const links = useFlag('links', true);
  const images = useFlag('images', true);
  const request = useRequest<ExtractedPage>();
  const container = useRef<HTMLDivElement>(null);

  /** A job has one source, so that a result never appears under the URL of another page. */
  function selectSource(kind: typeof source.value): void {
    source.value = kind;
    originalUrl.value = '';
    if (kind !== 'url') url.value = '';
    if (kind !== 'file') file.value = undefined;
  }
  const urlField: Field<string> = {
    get value() {
      return url.value;
    },
    set value(text) {
      selectSource('url');
      url.value = text;
    },
  };
  const isPasted: Field<boolean> = {
    get value() {
      return source.value === 'html';
    },
    set value(isChecked) {
      selectSource(isChecked ? 'html' : 'url');
    },
  };

  function extractPage(): Promise<void> {
    const options = {
      ...RESULT_OPTIONS,
      url: completeUrl(url.value || originalUrl.value) || undefined,
      selector: selector.value.trim() || undefined,
      links: links.value,
      images: images.value,
    };
    const pastedHtml = isPasted.value ? html.value : undefined;
    const chosenFile = file.value;
    return request.run(async (signal) => ({
      page: await (chosenFile
        ? uploadFile(chosenFile, options, signal)
        : callApi<Page>('v1/extract', { body: { ...options, html: pastedHtml }, signal })),
      url: removeCredentials(options.url ?? ''),
      localPage: chosenFile && !WEB_ARCHIVE_NAME.test(chosenFile.name) ? chosenFile : pastedHtml,
    }));
  }

  function detectPastedHtml(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData('text') ?? '';
    if (!text.trimStart().startsWith('<')) return;
    event.preventDefault();
    selectSource('html');
    html.value = text;
  }

  function extractFile(chosenFile: File): void {
    selectSource('file');
    file.value = chosenFile;
    // Unlike `requestSubmit`, this skips validation, which still requires a URL until the next render.
    container.current?.querySelector('form')?.dispatchEvent(new Event('submit', { cancelable: true }));
  }

  const placeholders = {
    url: 'https://example.com/story',
    html: 'The HTML below, or enter a URL',
    file: `${file.value?.name} (${formatBytes(file.value?.size ?? 0)})`,
  };
  return (
    <div ref={container}>
      <JobForm onSubmit={extractPage}>
        <UrlBar
          label="Page URL"
          field={urlField}
          action="Extract"
          placeholder={placeholders[source.value]}
          required={source.value === 'url'}
          onPaste={detectPastedHtml}
        />
        {isPasted.value && (
          <TextArea label="Page HTML" field={html} placeholder="<html>…" rows={7} required />
        )}
        <div class="options">
          <FileInput onFile={extractFile} />
          <Checkbox label="Paste HTML" field={isPasted} />
          <Checkbox label="Links" field={links} />
          <Checkbox label="Images" field={images} />
          <TextField label="CSS selector" field={selector} placeholder="automatic" />
          {source.value !== 'url' && (
            <TextField label="Original URL" field={originalUrl} placeholder="for links and images" />
          )}
        </div>
      </JobForm>
      <Output request={request}>
        {(result) => (
          <ExtractResult
            page={result.page}
            action={<FixLink result={result} typedUrl={completeUrl(url.value)} />}
          />
        )}
      </Output>
    </div>
  );
}
