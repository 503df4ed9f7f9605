import { useState } from 'preact/hooks';
import { ApiError, callApi } from '../../api.js';
import { Button, TextArea } from '../../components/controls.js';
import { ErrorNotice, Notice, Output } from '../../components/output.js';
import type { ErrorDescription } from '../../errors.js';
import { describeError } from '../../errors.js';
import { completeUrl } from '../../format.js';
import { callPicker } from '../../picker/index.js';
import type { Field } from '../../state/hooks.js';
import { useRequest } from '../../state/hooks.js';
import type { Scrape } from './results.js';
import { ScrapeResults } from './results.js';

/** The list is for trying a scraper. `unhusk scrape` runs longer ones, within its rate limit. */
const MAX_URLS = 20;

interface ListResult {
  /** The scraper that was run. */
  definition: string;
  scrapes: Scrape[];
  failures: { url: string; error: ErrorDescription }[];
}

/** Returns the distinct URLs of a list. The server reads it, as the command line would. */
export async function readUrls(text: string, signal: AbortSignal): Promise<string[]> {
  const entries = text.trim() ? (await callPicker('urls', { text }, signal)).urls : [];
  const urls = [...new Set(entries.map(completeUrl))];
  if (urls.length <= MAX_URLS) return urls;
  throw new Error(
    `The list has ${urls.length} URLs, and the limit here is ${MAX_URLS}. For more, download the scraper and run “unhusk scrape”.`,
  );
}

/** Runs the scraper on several pages, one after another. Each run fetches them again. */
export function UrlListTrial(props: { urls: Field<string>; definition: string; fileStem: string }) {
  const { urls, definition, fileStem } = props;
  const request = useRequest<ListResult>('list');
  const [progress, setProgress] = useState('');
  const runList = () =>
    request.run(async (signal) => {
      const list = await readUrls(urls.value, signal);
      if (list.length === 0) throw new Error('Enter one URL in each line.');
      const result: ListResult = { definition, scrapes: [], failures: [] };
      for (const [position, url] of list.entries()) {
        setProgress(`Page ${position + 1} of ${list.length}`);
        try {
          result.scrapes.push(await callApi('v1/scrape', { body: { url, definition }, signal }));
        } catch (error) {
          // These errors would be the same for every URL.
          if (!(error instanceof ApiError) || /^(?:invalid|key)_|^unreachable$/.test(error.code)) throw error;
          result.failures.push({ url, error: describeError(error) });
        }
      }
      return result;
    });
  return (
    <section class="trial" aria-labelledby="trial-heading">
      <h2 id="trial-heading">Try it on more pages</h2>
      <TextArea
        label="URLs"
        field={urls}
        rows={3}
        wrap="off"
        placeholder="One URL in each line, or cells from a spreadsheet"
      />
      <div class="actions">
        <p role="status">{request.isLoading && progress}</p>
        <Button onClick={request.isLoading ? request.abort : runList}>
          {request.isLoading ? 'Stop' : 'Run on these pages'}
        </Button>
      </div>
      <Output request={request}>
        {({ scrapes, failures, ...result }) => (
          <>
            {result.definition !== definition && (
              <Notice>The scraper has changed since these results. Run it again to update them.</Notice>
            )}
            {failures.map(({ url, error }) => (
              <ErrorNotice error={{ ...error, summary: `${url}: ${error.summary}` }} />
            ))}
            {scrapes.length > 0 && (
              <ScrapeResults
                isList
                scrapes={scrapes}
                fileStem={fileStem}
                json={[
                  ...scrapes.map(({ url, results, problems }) => ({ url, results, problems })),
                  ...failures.map(({ url, error }) => ({ url, error: error.detail ?? error.summary })),
                ]}
              />
            )}
          </>
        )}
      </Output>
    </section>
  );
}
