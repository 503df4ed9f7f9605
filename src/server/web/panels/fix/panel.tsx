import { removeCredentials } from '../../state/job.js';
import { saveJob } from '../../state/navigation.js';
import './fix.css';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Correction } from '../../../picker/schemas.js';
import { JobForm, UrlBar } from '../../components/controls.js';
import { ErrorNotice, Output } from '../../components/output.js';
import { completeUrl } from '../../format.js';
import type { Panel } from '../../panel.js';
import type { Marks, OpenedPage } from '../../picker/index.js';
import { callPicker, openPage, PageViewer, useTask, ViewTree } from '../../picker/index.js';
import { describeBlockReason } from '../../reasons.js';
import type { Field } from '../../state/hooks.js';
import { setJobValue, useJob, useParameter, useRequest } from '../../state/hooks.js';
import type { Fix, Role } from './corrections.js';
import { addCorrection, FixIndex, formatCorrections, parseCorrections } from './corrections.js';
import { CorrectionList, FixResult, PatternControls } from './sidebar.js';

export const fixPanel: Panel = {
  id: 'fix',
  label: 'Fix a site',
  heading: 'Show it what you came to read',
  description:
    'If a page comes out wrong, click what to keep and what to drop. The fix applies to the whole site.',
  isWide: true,
  Body: FixForm,
};

type Tool = 'block' | Exclude<Role, 'keep' | 'drop'>;

const TOOLS: Record<Tool, { label: string; hint: string }> = {
  block: { label: 'Keep or drop', hint: 'Green is kept. Click a block to change that.' },
  title: { label: 'Title', hint: 'Click the right title.' },
  author: { label: 'Author', hint: 'Click the author’s name.' },
  date: { label: 'Date', hint: 'Click the date of publication.' },
};

/** `openedAt` tells apart two fetches of one URL. */
type FetchedPage = OpenedPage & { requestedUrl: string; openedAt: number };
/** `corrections` are the ones that the fix was learned from, which `matches` corresponds to. */
type StoredFix = Fix & { corrections: string; openedAt: number };

async function readHtml(page: string | File): Promise<string> {
  if (typeof page === 'string') return page;
  const { decodeHtmlBytes } = await import('../../../../core/html/decode.js');
  return decodeHtmlBytes(new Uint8Array(await page.arrayBuffer()));
}

function FixForm() {
  const url = useParameter('url');
  const corrections = useParameter('corrections');
  const pageRequest = useRequest<FetchedPage>('page');
  const job = useJob();
  // Set by the Extract panel. It stands for the first URL that is opened, and any other is fetched.
  const localPage = job.values.value.localPage as string | File | undefined;
  /** Corrections describe one page. They stay in a history entry with its URL, so that Back returns to them. */
  const startNewFix = (previousUrl: string) => {
    const typedUrl = url.value;
    url.value = previousUrl;
    job.isSubmitted = true;
    void saveJob(job);
    url.value = typedUrl;
    corrections.value = '';
  };
  const fetchPage = () => {
    const requestedUrl = removeCredentials(completeUrl(url.value));
    const previousUrl = pageRequest.result?.requestedUrl ?? requestedUrl;
    const isAnotherPage = previousUrl !== requestedUrl;
    if (isAnotherPage && corrections.value) startNewFix(previousUrl);
    return pageRequest.run(async (signal) => {
      const pageUrl = completeUrl(url.value);
      const isLocal = localPage !== undefined && !isAnotherPage;
      if (!isLocal) setJobValue(job, 'localPage', undefined);
      const page = await (isLocal
        ? callPicker('open', { url: pageUrl, html: await readHtml(localPage) }, signal)
        : openPage(pageUrl, signal));
      return { ...page, requestedUrl, openedAt: Date.now() };
    });
  };
  return (
    <>
      <JobForm onSubmit={fetchPage}>
        <UrlBar label="Page" field={url} action="Open" placeholder="https://example.com/story" />
        {localPage !== undefined && !pageRequest.result && (
          <p class="byline">Enter the URL that your HTML came from, to name the site. It is not fetched.</p>
        )}
      </JobForm>
      <Output request={pageRequest}>
        {(page) => <FixWorkbench page={page} corrections={corrections} />}
      </Output>
    </>
  );
}

/** Learns the fix again whenever the page or the corrections change. */
function useFix(page: FetchedPage, corrections: string) {
  const request = useRequest<StoredFix>('fix');
  const { snapshot, openedAt } = page;
  useEffect(() => {
    // After Reload or Back, the stored result is still current.
    if (request.result?.openedAt === openedAt && request.result.corrections === corrections)
      return request.abort();
    void request.run(async (signal) => ({
      ...(await callPicker('fix', { snapshot, corrections: parseCorrections(corrections) }, signal)),
      corrections,
      openedAt,
    }));
  }, [openedAt, corrections]);
  return { request, fix: request.result?.openedAt === openedAt ? request.result : undefined };
}

function FixWorkbench({ page, corrections }: { page: FetchedPage; corrections: Field<string> }) {
  const [tool, setTool] = useState<Tool>('block');
  const task = useTask();
  const { request, fix } = useFix(page, corrections.value);
  const tree = ViewTree.from(page.view);
  const index = useMemo(() => fix && new FixIndex(tree, fix), [tree, fix]);
  const matchesBySelector = useMemo(
    () =>
      new Map(
        parseCorrections(fix?.corrections ?? '').map(({ selector }, position) => [
          selector,
          fix?.matches[position] ?? [],
        ]),
      ),
    [fix],
  );
  const marks = useMemo((): Marks => {
    const applied = parseCorrections(fix?.corrections ?? '');
    const getCorrected = (...roles: Role[]) =>
      applied.flatMap(
        ({ role, selector }) => (roles.includes(role) && matchesBySelector.get(selector)) || [],
      );
    return [
      ['kept', index?.keptIndexes ?? []],
      ['match', getCorrected('keep')],
      ['other', getCorrected('title', 'author', 'date')],
      ['excluded', [...(fix?.stripped ?? []), ...getCorrected('drop')]],
    ];
  }, [fix, index, matchesBySelector]);

  const setCorrections = (list: Correction[]) => {
    corrections.value = formatCorrections(list);
  };
  const correctElement = (elementIndex: number) => {
    const role = tool !== 'block' ? tool : index?.isKept(elementIndex) ? 'drop' : 'keep';
    setTool('block');
    return task.run(async (signal) => {
      const example = { snapshot: page.snapshot, kind: 'single' as const, examples: [elementIndex] };
      const { selector } = await callPicker('selector', example, signal);
      setCorrections(addCorrection(parseCorrections(corrections.value), { role, selector }));
    });
  };
  const getNote = (elementIndex: number) => {
    if (index?.isStripped(elementIndex))
      return describeBlockReason({ kept: false, fate: 'a pattern strips it', reasons: [] });
    const block = index?.findBlock(elementIndex);
    return block && describeBlockReason(block);
  };
  return (
    <div class="workbench">
      <PageViewer
        page={page}
        marks={marks}
        getNote={getNote}
        getTarget={tool === 'block' ? (target) => index?.toParagraph(target) ?? target : undefined}
        onPick={(picked) => correctElement(picked.index)}
      >
        <div class="tools" role="radiogroup" aria-label="What a click sets">
          {Object.entries(TOOLS).map(([name, { label }]) => (
            <label key={name}>
              <input
                type="radio"
                name="tool"
                checked={tool === name}
                onChange={() => setTool(name as Tool)}
              />
              {label}
            </label>
          ))}
        </div>
        <p role="status">{TOOLS[tool].hint}</p>
        {task.error && <ErrorNotice error={task.error} />}
      </PageViewer>
      <div class="sidebar">
        <section class="result" aria-labelledby="corrections-heading">
          <header>
            <h2 id="corrections-heading">Your corrections</h2>
          </header>
          <CorrectionList
            corrections={parseCorrections(corrections.value)}
            describe={(selector) => {
              const matches = matchesBySelector.get(selector);
              return matches?.length === 0
                ? 'Not on the page any more'
                : matches && tree.describe(matches[0]);
            }}
            onChange={setCorrections}
          />
          {fix?.learned && fix.corrections === corrections.value && (
            <PatternControls
              key={fix}
              snapshot={page.snapshot}
              learned={fix.learned}
              corrections={parseCorrections(fix.corrections)}
            />
          )}
        </section>
        <Output request={request}>{(result) => <FixResult fix={result} />}</Output>
      </div>
    </div>
  );
}
