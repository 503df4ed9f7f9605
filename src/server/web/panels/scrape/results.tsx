import { formatScrapeCsv, toTable } from '../../../../jobs/scrapers/output/csv.js';
import type { ScrapeRecord } from '../../../../jobs/scrapers/record.js';
import type { Problem, ScrapedLink } from '../../../../jobs/scrapers/results.js';
import { Button } from '../../components/controls.js';
import { Notice } from '../../components/output.js';
import { createJsonView, Tabs } from '../../components/tabs.js';
import { downloadFile } from '../../download.js';
import { formatCount } from '../../format.js';

const MAX_VISIBLE_ROWS = 200;
const MAX_VISIBLE_PROBLEMS = 10;
const MAX_CELL_LENGTH = 300;

/** The response of `/v1/scrape`. */
export interface Scrape extends ScrapeRecord {
  problems: Problem[];
  downloads: ScrapedLink[];
}

interface ResultsProps {
  scrapes: Scrape[];
  /** The content of the JSON tab and file. */
  json: unknown;
  /** The name of the downloaded files, without an extension. */
  fileStem: string;
  /** Adds each row's URL to the table, and to each problem. */
  isList?: boolean;
}

export function ScrapeResults({ scrapes, json, fileStem, isList = false }: ResultsProps) {
  const jsonView = createJsonView('JSON', json);
  const { columns, rows } = toTable(scrapes);
  const fileCount = new Set(scrapes.flatMap(({ downloads }) => downloads.map(({ url }) => url))).size;
  const problems = scrapes.flatMap(({ url, problems }) =>
    problems.map(({ level, element, message }) => ({
      level,
      text: [isList && url, element, message].filter(Boolean).join(': '),
    })),
  );
  // The first column is the URL.
  const toVisibleCells = (cells: string[]) => cells.slice(isList ? 0 : 1);
  const renderTable = () => (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard */}
      <section class="table-scroller" aria-label="Rows" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {toVisibleCells(columns).map((column) => (
                <th scope="col">{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, MAX_VISIBLE_ROWS).map((row) => (
              <tr>
                {toVisibleCells(row).map((cell) => (
                  <td dir="auto">
                    {cell.length > MAX_CELL_LENGTH ? `${cell.slice(0, MAX_CELL_LENGTH)}…` : cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {rows.length > MAX_VISIBLE_ROWS && (
        <p>The downloads also have the other {rows.length - MAX_VISIBLE_ROWS} rows.</p>
      )}
    </>
  );
  return (
    <>
      {problems.slice(0, MAX_VISIBLE_PROBLEMS).map(({ level, text }) => (
        <Notice kind={level}>{text}</Notice>
      ))}
      {problems.length > MAX_VISIBLE_PROBLEMS && (
        <Notice>And {formatCount(problems.length - MAX_VISIBLE_PROBLEMS, 'more problem')}.</Notice>
      )}
      <div class="actions">
        <p>
          <strong>{formatCount(rows.length, 'row')}</strong>
          {fileCount > 0 && (
            <>
              {' '}
              and {formatCount(fileCount, 'file')}, which <code>unhusk scrape</code> downloads
            </>
          )}
        </p>
        <Button onClick={() => downloadFile(`${fileStem}.csv`, formatScrapeCsv(scrapes), 'text/csv')}>
          Download CSV
        </Button>
        <Button
          onClick={() =>
            downloadFile(`${fileStem}.json`, `${jsonView.getClipboardContent()}\n`, 'application/json')
          }
        >
          Download JSON
        </Button>
      </div>
      <Tabs
        name={isList ? 'listTab' : 'tab'}
        views={[
          { label: 'Table', render: renderTable, getClipboardContent: () => formatScrapeCsv(scrapes) },
          jsonView,
        ]}
      />
    </>
  );
}
