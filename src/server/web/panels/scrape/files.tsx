import { useRef, useState } from 'preact/hooks';
import { decodeTextBytes } from '../../../../core/html/decode.js';
import type { TestRequest } from '../../../picker/schemas.js';
import { ApiError, callApi, fetchApi } from '../../api.js';
import { Button } from '../../components/controls.js';
import { ErrorNotice, Notice } from '../../components/output.js';
import { downloadFile } from '../../download.js';
import { useTask } from '../../picker/index.js';
import { useRequest } from '../../state/hooks.js';
import { ScraperDraft, toUrlPattern } from './definition.js';
import { readUrls } from './url-list.js';
import type { ScrapedSite } from './use-builder.js';

/** The server refuses a longer scraper. */
const MAX_FILE_BYTES = 400_000;

interface BuiltInScraper {
  name: string;
  definition: { name?: string; url: string };
}

interface LoadProps {
  pageUrl: string | undefined;
  onLoad(definition: string, name?: string): void;
}

/** Replaces the scraper with a saved or a built-in one. */
export function LoadControls({ pageUrl, onLoad }: LoadProps) {
  const fileInput = useRef<HTMLInputElement>(null);
  const builtIns = useRequest<BuiltInScraper[]>('builtIns');
  const [isChoosing, setChoosing] = useState(false);
  const task = useTask();
  const loadFile = (input: HTMLInputElement) => {
    const [file] = input.files ?? [];
    input.value = '';
    if (file)
      void task.run(async () => onLoad(await readScraperFile(file), file.name.replace(/\.json$/i, '')));
  };
  const toggleBuiltIns = () => {
    setChoosing(!isChoosing);
    if (!isChoosing) void builtIns.run((signal) => callApi('v1/scrapers', { signal }));
  };
  const loadBuiltIn = ({ name, definition }: BuiltInScraper) => {
    const url = !pageUrl || new RegExp(definition.url).test(pageUrl) ? definition.url : toUrlPattern(pageUrl);
    onLoad(String(ScraperDraft.parse(JSON.stringify({ ...definition, url }))), name);
    setChoosing(false);
  };
  const error = task.error ?? builtIns.error;
  return (
    <>
      <div class="actions">
        <button type="button" class="secondary" aria-expanded={isChoosing} onClick={toggleBuiltIns}>
          Start from a built-in scraper
        </button>
        <Button onClick={() => fileInput.current?.click()}>Load a scraper</Button>
        <input
          ref={fileInput}
          type="file"
          accept=".json,application/json"
          hidden
          onChange={({ currentTarget }) => loadFile(currentTarget)}
        />
      </div>
      {isChoosing && (
        <div class="actions">
          {builtIns.result?.map((scraper) => (
            <Button key={scraper.name} onClick={() => loadBuiltIn(scraper)}>
              {scraper.definition.name ?? scraper.name}
            </Button>
          ))}
        </div>
      )}
      {error && <ErrorNotice error={error} />}
    </>
  );
}

/** A file with a syntax error is loaded too, so that it can be corrected in the editor. */
async function readScraperFile(file: File): Promise<string> {
  const text = file.size > MAX_FILE_BYTES ? '' : decodeTextBytes(new Uint8Array(await file.arrayBuffer()));
  if (/^\s*\{/.test(text)) return text;
  throw new Error(
    `${file.name} is not a scraper. Choose a .json file; if it is in a ZIP archive, unpack that first.`,
  );
}

interface DownloadProps {
  name: string;
  definition: string;
  site: ScrapedSite | undefined;
  urlList: string;
}

export function DownloadControls({ name, definition, site, urlList }: DownloadProps) {
  const task = useTask();
  const [isPrivate, setPrivate] = useState(false);
  const downloadTest = ({ page, cacheKey, hasLogin }: ScrapedSite, savePrivate: boolean) =>
    task.run(async (signal) => {
      // The server cannot tell, because a snapshot's URL has no credentials.
      setPrivate(hasLogin && !savePrivate);
      if (hasLogin && !savePrivate) return;
      const urls = await readUrls(urlList, signal);
      const body: TestRequest = { snapshot: page.snapshot, name, definition, urls, cacheKey, savePrivate };
      try {
        const response = await fetchApi('v1/picker/test', { body, signal });
        downloadFile(`${name}.zip`, await response.blob(), 'application/zip');
      } catch (error) {
        if (!(error instanceof ApiError) || error.code !== 'private_pages') throw error;
        setPrivate(true);
      }
    });
  return (
    <div class="saving">
      <div class="actions">
        <button
          type="button"
          class="primary"
          onClick={() => downloadFile(`${name}.json`, definition, 'application/json')}
        >
          Download the scraper
        </button>
        {site && (
          <Button onClick={() => downloadTest(site, false)}>
            {task.isRunning ? 'Recording…' : 'Download with its test'}
          </Button>
        )}
      </div>
      {task.error && <ErrorNotice error={task.error} />}
      {isPrivate && site && (
        <Notice>
          The test contains pages that were fetched with a login, so it may be private.{' '}
          <Button onClick={() => downloadTest(site, true)}>Download it anyway</Button>
        </Notice>
      )}
      <p>
        Run it with <code>unhusk scrape -s {name}.json URL</code>. After unpacking the test, check it with{' '}
        <code>unhusk scrape test {name}.json</code>.
      </p>
    </div>
  );
}
