import { useEffect, useMemo, useState } from 'preact/hooks';
import { Button } from '../../components/controls.js';
import { ErrorNotice, Output } from '../../components/output.js';
import { completeUrl, formatCount } from '../../format.js';
import type { Marks, OpenedPage } from '../../picker/index.js';
import { callPicker, inferRecordSelector, openPage, PageViewer, useTask } from '../../picker/index.js';
import { useRequest } from '../../state/hooks.js';
import { removeCredentials } from '../../state/job.js';
import type { FeedFields } from './request.js';

interface ItemChooserProps {
  fields: FeedFields;
  /** Called after `fields.itemSelector` has changed. */
  onChange(): void;
}

/** Shows the source page on request, and sets the item selector from a clicked record. */
export function ItemChooser({ fields, onChange }: ItemChooserProps) {
  const url = completeUrl(fields.url.value);
  const request = useRequest<{ page: OpenedPage; url: string } | undefined>('page');
  const isOpen = request.result?.url === removeCredentials(url);
  const togglePage = () =>
    request.run(async (signal) =>
      isOpen ? undefined : { page: await openPage(url, signal), url: removeCredentials(url) },
    );
  const resetSelector = () => {
    fields.itemSelector.value = '';
    onChange();
  };
  return (
    <>
      <div class="options">
        <Button onClick={togglePage} disabled={!url}>
          {isOpen ? 'Hide the page' : 'Choose the items on the page'}
        </Button>
        {fields.itemSelector.value && <Button onClick={resetSelector}>Find the items automatically</Button>}
      </div>
      {(isOpen || request.isLoading || request.error) && (
        <Output request={request}>
          {(result) =>
            result && isOpen && <RecordViewer page={result.page} fields={fields} onChange={onChange} />
          }
        </Output>
      )}
    </>
  );
}

function RecordViewer({ page, fields: { itemSelector }, onChange }: ItemChooserProps & { page: OpenedPage }) {
  const task = useTask();
  const [matches, setMatches] = useState<number[]>([]);
  const marks = useMemo((): Marks => [['match', matches]], [matches]);
  const selector = itemSelector.value.trim();
  useEffect(() => {
    if (!selector) return setMatches([]);
    const controller = new AbortController();
    const definition = { url: '.', elements: { item: { selector } } };
    callPicker('matches', { snapshot: page.snapshot, definition }, controller.signal).then(
      ({ fields }) => setMatches(fields[0]?.matches ?? []),
      // A selector is invalid while it is being typed. Building the feed reports that.
      () => controller.signal.aborted || setMatches([]),
    );
    return () => controller.abort();
  }, [page, selector]);
  const chooseRecord = (index: number) =>
    task.run(async (signal) => {
      itemSelector.value = (await inferRecordSelector(page, [index], signal)).selector;
      onChange();
    });
  return (
    <PageViewer page={page} marks={marks} onPick={({ index }) => chooseRecord(index)}>
      <p role="status">
        {selector
          ? `The page has ${formatCount(matches.length, 'such item')}. Click another to choose a different list.`
          : 'Click one item. The feed will have every item like it.'}
      </p>
      {task.error && <ErrorNotice error={task.error} />}
    </PageViewer>
  );
}
