import type { ComponentChildren, TargetedKeyboardEvent } from 'preact';
import type { ClipboardContent } from '../clipboard.js';
import { setJobValue, useJob } from '../state/hooks.js';
import { saveJob } from '../state/navigation.js';
import { CopyButton } from './controls.js';
import { CodeBlock } from './output.js';

/** One representation of a result. Both methods are called lazily. */
export interface ResultView {
  label: string;
  render(): ComponentChildren;
  getClipboardContent(): ClipboardContent;
}

export function createJsonView(label: string, data: unknown): ResultView {
  const formatJson = () => JSON.stringify(data, null, 2);
  return { label, getClipboardContent: formatJson, render: () => <CodeBlock text={formatJson()} /> };
}

/** An ARIA tab list with one tab per view. The selected tab is stored with the job, as `name`. */
export function Tabs({ views, name = 'tab' }: { views: ResultView[]; name?: string }) {
  const job = useJob();
  const view = views.find(({ label }) => label === job.values.value[name]) ?? views[0];
  const selectView = ({ label }: ResultView) => {
    setJobValue(job, name, label);
    void saveJob(job);
  };
  const moveSelection = (event: TargetedKeyboardEvent<HTMLElement>) => {
    const index = views.indexOf(view);
    const indexByKey: Record<string, number> = {
      ArrowLeft: index - 1,
      ArrowRight: index + 1,
      Home: 0,
      End: -1,
    };
    if (!(event.key in indexByKey) || event.altKey) return;
    event.preventDefault();
    const nextIndex = (indexByKey[event.key] + views.length) % views.length;
    selectView(views[nextIndex]);
    event.currentTarget.querySelectorAll('button')[nextIndex].focus();
  };
  return (
    <div class="result">
      <div class="toolbar">
        <div role="tablist" aria-label="Views" onKeyDown={moveSelection}>
          {views.map((tab) => (
            <button
              key={tab.label}
              type="button"
              role="tab"
              aria-selected={tab === view}
              tabIndex={tab === view ? 0 : -1}
              onClick={() => selectView(tab)}
            >
              {tab.label}
            </button>
          ))}
        </div>
        <CopyButton getContent={view.getClipboardContent} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the ARIA tabs pattern makes the panel focusable */}
      <div key={view.label} role="tabpanel" aria-label={view.label} tabIndex={0}>
        {view.render()}
      </div>
    </div>
  );
}
