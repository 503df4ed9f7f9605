import { removeCredentials } from '../../state/job.js';
import './scrape.css';
import { useEffect, useMemo } from 'preact/hooks';
import { callApi } from '../../api.js';
import { Button, JobForm, TextArea, UrlBar } from '../../components/controls.js';
import { ErrorNotice, Notice, Output } from '../../components/output.js';
import { completeUrl, formatCount } from '../../format.js';
import type { Panel } from '../../panel.js';
import type { Marks } from '../../picker/index.js';
import { callPicker, PageViewer } from '../../picker/index.js';
import { useParameter, useRequest } from '../../state/hooks.js';
import { getMatches, isRecord } from './edits.js';
import { FieldList } from './fields.js';
import { DownloadControls, LoadControls } from './files.js';
import type { Scrape } from './results.js';
import { ScrapeResults } from './results.js';
import { UrlListTrial } from './url-list.js';
import type { Builder, ScrapedSite } from './use-builder.js';
import { DEBOUNCE_MS, useBuilder } from './use-builder.js';

export const scrapePanel: Panel = {
  id: 'scrape',
  label: 'Scraper',
  heading: 'Turn a page into a table',
  description: 'Open a page and click the values that you want. Keep the scraper to use it on other pages.',
  isWide: true,
  Body: ScrapeForm,
};

function ScrapeForm() {
  const url = useParameter('url');
  const definition = useParameter('scraper');
  const savedName = useParameter('name');
  const urls = useParameter('urls');
  const siteRequest = useRequest<ScrapedSite>('site');
  const site = siteRequest.result;
  const builder = useBuilder(definition, site);
  const { draft, task } = builder;
  const isEmpty = draft?.fields.length === 0 && !draft.baseName;
  const scrape = useScrape(site, isEmpty ? undefined : definition.value);
  const pageUrl = site?.page.snapshot.url;
  const name = toFileStem(savedName.value || (pageUrl ? new URL(pageUrl).hostname : ''));

  const openSite = () =>
    siteRequest.run(async (signal) => {
      // A new key makes the server fetch the page, and the pages that it links to, again.
      const cacheKey = crypto.getRandomValues(new BigUint64Array(3)).join('-');
      const target = completeUrl(url.value);
      const page = await callPicker('open', { url: target, cacheKey }, signal);
      return { page, cacheKey, hasLogin: removeCredentials(target) !== target };
    });
  const loadScraper = (text: string, loadedName = '') => {
    builder.replaceText(text);
    savedName.value = loadedName;
  };
  return (
    <>
      <JobForm onSubmit={openSite}>
        <UrlBar label="Page" field={url} action="Open" placeholder="https://example.com/products" />
      </JobForm>
      <Output request={siteRequest}>{() => null}</Output>
      <div class="workbench">
        {builder.shown ? (
          <BuilderViewer builder={builder} />
        ) : (
          <p class="viewer-placeholder">The page will appear here. None of its scripts will run.</p>
        )}
        <div class="sidebar">
          <section class="result" aria-labelledby="fields-heading" aria-busy={task.isRunning || undefined}>
            <header>
              <h2 id="fields-heading">Fields</h2>
              {builder.canUndo && <Button onClick={builder.undo}>Undo</Button>}
            </header>
            {!draft && <Notice>The fields will be back once the JSON below is valid.</Notice>}
            {!builder.shown && task.error && <ErrorNotice error={task.error} />}
            {isEmpty && <p>Each value that you click in the page becomes a field.</p>}
            {draft?.baseName && <p>It also has the fields of “{draft.baseName}”.</p>}
            {draft && (
              <FieldList fields={draft.rootFields} builder={builder} results={scrape.result?.results} />
            )}
            {draft && !isEmpty && (
              <DownloadControls name={name} definition={definition.value} site={site} urlList={urls.value} />
            )}
            <LoadControls pageUrl={pageUrl} onLoad={loadScraper} />
          </section>
          <section class="result">
            <header>
              <h2>JSON</h2>
            </header>
            <TextArea
              label="Scraper"
              field={definition}
              rows={12}
              wrap="off"
              placeholder={String(draft ?? '')}
            />
            {!draft && scrape.error && <ErrorNotice error={scrape.error} />}
          </section>
        </div>
      </div>
      {site && draft && !isEmpty && (
        <section aria-label="Results">
          <Output request={scrape}>
            {(result) => (
              <ScrapeResults scrapes={[result]} json={result.results} fileStem={`${name}-results`} />
            )}
          </Output>
        </section>
      )}
      {draft && !isEmpty && (
        <UrlListTrial urls={urls} definition={definition.value} fileStem={`${name}-results`} />
      )}
    </>
  );
}

/** Runs the scraper on the opened page whenever either changes. */
function useScrape(site: ScrapedSite | undefined, definition: string | undefined) {
  const request = useRequest<Scrape & { input: string }>();
  useEffect(() => {
    if (!site || definition === undefined) return undefined;
    const { cacheKey, page } = site;
    const input = cacheKey + definition;
    // After Reload or Back, the stored result is still current.
    if (request.result?.input === input) return request.abort();
    const body = { ...page.snapshot, definition, cacheKey };
    const runScraper = () =>
      request.run(async (signal) => ({ ...(await callApi<Scrape>('v1/scrape', { body, signal })), input }));
    const timer = setTimeout(runScraper, DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [site, definition]);
  return request;
}

function BuilderViewer({ builder }: { builder: Builder }) {
  const { draft, shown, matches, activeField, isCorrecting, task } = builder;
  const marks = useMemo((): Marks => {
    const fields = draft?.fields ?? [];
    return [
      ['other', fields.flatMap((field) => (isRecord(field) ? [] : getMatches(matches, field)))],
      ['record', fields.filter(isRecord).flatMap((field) => getMatches(matches, field))],
      ['match', activeField ? getMatches(matches, activeField) : []],
    ];
  }, [draft, matches, activeField?.id]);
  if (!shown) return null;
  const getNote = (index: number) =>
    draft?.fields.find((field) => getMatches(matches, field).includes(index))?.path.join('.');
  const summary =
    activeField &&
    `“${activeField.name}” matches ${formatCount(getMatches(matches, activeField).length, 'element')} here. `;
  return (
    <PageViewer page={shown.page} marks={marks} getNote={getNote} onPick={builder.pickElement}>
      <p role="status">
        {shown.link && <strong>A page that “{shown.link.path.join('.')}” links to. </strong>}
        {summary}
        {isCorrecting
          ? 'Click a missing value to add it, or a wrong one to drop it.'
          : 'Click a value to add a field.'}
      </p>
      {isCorrecting && <Button onClick={() => builder.setCorrecting(false)}>Done</Button>}
      {shown.link && !isCorrecting && <Button onClick={builder.showMainPage}>Back to the first page</Button>}
      {task.error && <ErrorNotice error={task.error} />}
    </PageViewer>
  );
}

/** Returns a name that is safe in a file name and in a command. */
function toFileStem(name: string): string {
  const stem = name
    .replace(/^www\./, '')
    .replace(/[^\w.-]+/g, '-')
    .replace(/^\W+|\W+$/g, '');
  return stem.slice(0, 80) || 'scraper';
}
