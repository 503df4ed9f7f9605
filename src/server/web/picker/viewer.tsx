import './viewer.css';
import './workbench.css';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Status } from '../../../core/extract/status/result.js';
import { STATUS_DESCRIPTIONS } from '../../../core/extract/status/result.js';
import type { PageSnapshot, PickerResponse } from '../../picker/schemas.js';
import { ErrorNotice, Notice } from '../components/output.js';
import { formatCount, joinWithDots } from '../format.js';
import type { OpenedPage } from './api.js';
import { callPicker } from './api.js';
import type { Direction, Marks, PageFrame } from './frame.js';
import type { PickedElement } from './search.js';
import { ExampleSearch } from './search.js';
import { Surface } from './surface.js';
import { useTask } from './use-task.js';
import { ViewTree } from './view-tree.js';

const MOVES: { direction: Direction; key: string; label: string }[] = [
  { direction: 'parent', key: 'ArrowLeft', label: 'Parent' },
  { direction: 'child', key: 'ArrowRight', label: 'Child' },
  { direction: 'previous', key: 'ArrowUp', label: 'Previous' },
  { direction: 'next', key: 'ArrowDown', label: 'Next' },
];
const NO_MARKS: Marks = [];

/** These views are too large to store with a job. */
const viewsWithAssets = new WeakMap<PageSnapshot, PickerResponse<'assets'>>();

export interface PageViewerProps {
  page: OpenedPage;
  /** Called for a click, a second tap, Enter, the Pick button or a typed example. */
  onPick(picked: PickedElement): void;
  marks?: Marks;
  /** Returns the element that pointing at `index` selects, such as the paragraph around a word. */
  getTarget?(index: number): number;
  /** Returns more to say about the outlined element. */
  getNote?(index: number): string | undefined;
  /** Shown above the page, such as what a click does. */
  children?: ComponentChildren;
}

/** Shows a fetched page without running it, and lets the user pick its elements. */
export function PageViewer(props: PageViewerProps) {
  // The indexes in the state belong to one page.
  return <Viewer key={props.page.snapshot} {...props} />;
}

function Viewer({ page, onPick, marks = NO_MARKS, getTarget, getNote, children }: PageViewerProps) {
  const { snapshot, status } = page;
  const [frame, setFrame] = useState<PageFrame>();
  const [hover, setHover] = useState<number>();
  const [cursor, setCursor] = useState<number>();
  const [isPlain, setPlain] = useState(false);
  const assetTask = useTask();
  const tree = ViewTree.from(page.view);
  const assets = viewsWithAssets.get(snapshot);

  const loadAssets = () =>
    assetTask.run(async (signal) => {
      viewsWithAssets.set(snapshot, await callPicker('assets', { snapshot }, signal));
      setPlain(false);
    });
  const moveCursor = (direction: Direction) => {
    setHover(undefined);
    setCursor((current) => frame?.findNeighbour(current, direction) ?? current);
  };
  const pickElement = (picked: PickedElement) => {
    setCursor(picked.index);
    onPick(picked);
  };
  const pickCursor = () => cursor !== undefined && onPick({ index: cursor });
  const handleKey = (event: KeyboardEvent) => {
    const move = MOVES.find(({ key }) => key === event.key);
    if ((!move && event.key !== 'Enter') || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (move) moveCursor(move.direction);
    else pickCursor();
  };
  const describeElement = (index: number | undefined) =>
    index !== undefined && joinWithDots(getNote?.(index), tree.describe(index));

  return (
    <section class="viewer result" aria-label="Page viewer">
      {children && <header>{children}</header>}
      <div class="viewer-tools">
        <ExampleSearch
          page={page}
          onPick={(picked) => pickElement({ ...picked, index: getTarget?.(picked.index) ?? picked.index })}
        />
        <div class="viewer-styles">
          {!assets && (
            <button type="button" class="secondary" disabled={assetTask.isRunning} onClick={loadAssets}>
              {assetTask.isRunning ? 'Loading…' : 'Load styles and images'}
            </button>
          )}
          {assets && <span role="status">{describeAssets(assets)}</span>}
          <label title="Ignores the page’s styles, and shows its hidden parts">
            <input type="checkbox" checked={isPlain} onChange={() => setPlain(!isPlain)} />
            Plain
          </label>
        </div>
        {assetTask.error && <ErrorNotice error={assetTask.error} />}
        {status === 'ok' && !tree.getExcerpt(0) && (
          <Notice>This page has no text until its scripts run, so there is nothing to pick.</Notice>
        )}
        {status !== 'ok' && (
          <Notice>The site sent {STATUS_DESCRIPTIONS[status as Status]}, so content may be missing.</Notice>
        )}
      </div>
      <Surface
        view={assets?.view ?? page.view}
        hasAssets={assets !== undefined}
        {...{ isPlain, marks, hover, cursor, getTarget }}
        onRender={setFrame}
        onHover={setHover}
        // A finger cannot hover, so the first tap only outlines.
        onClick={(index, isTouch) =>
          isTouch && index !== cursor ? setCursor(index) : pickElement({ index })
        }
        onKeyDown={handleKey}
      />
      <div class="viewer-cursor">
        <p dir="auto">{describeElement(hover ?? cursor) || 'Point at an element, or tap it.'}</p>
        <p class="offscreen" aria-live="polite">
          {describeElement(cursor)}
        </p>
        <div>
          {MOVES.map(({ direction, label }) => (
            <button key={direction} type="button" class="secondary" onClick={() => moveCursor(direction)}>
              {label}
            </button>
          ))}
          <button type="button" class="primary" disabled={cursor === undefined} onClick={pickCursor}>
            Pick
          </button>
        </div>
      </div>
    </section>
  );
}

function describeAssets({ loadedCount, failedCount }: PickerResponse<'assets'>): string {
  const total = formatCount(loadedCount + failedCount, 'file');
  return failedCount > 0 ? `Loaded ${loadedCount} of ${total}` : `Loaded ${total}`;
}
