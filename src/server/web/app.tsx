import './styles/base.css';
import './styles/controls.css';
import './styles/reading.css';
import './styles/results.css';
import './styles/structured.css';
import 'temml/dist/Temml-Local.css';
import { signal } from '@preact/signals';
import { render } from 'preact';
import { useErrorBoundary, useLayoutEffect, useRef } from 'preact/hooks';
import { apiKey, callApi } from './api.js';
import { JobLink, PanelLink } from './components/links.js';
import { Notice } from './components/output.js';
import { joinWithDots } from './format.js';
import type { Panel } from './panel.js';
import { PANELS } from './panels/index.js';
import { JobContext } from './state/hooks.js';
import type { Job } from './state/job.js';
import { parseFragment } from './state/job.js';
import { currentJob, startNavigation } from './state/navigation.js';

const health = signal<{ version?: string; keyRequired?: boolean }>({});

function Masthead({ currentPanel }: { currentPanel: Panel }) {
  return (
    <header class="masthead">
      <PanelLink class="brand" panelId={PANELS[0].id}>
        <img src="icon.svg" alt="" width="30" height="30" />
        Unhusk
      </PanelLink>
      <nav aria-label="Tools">
        {PANELS.map(({ id, label }) => (
          <PanelLink key={id} panelId={id} aria-current={id === currentPanel.id ? 'page' : undefined}>
            {label}
          </PanelLink>
        ))}
      </nav>
      {health.value.keyRequired && (
        <label class="key">
          API key
          <input
            type="password"
            autocomplete="off"
            onInput={({ currentTarget }) => {
              apiKey.value = currentTarget.value;
            }}
          />
        </label>
      )}
    </header>
  );
}

function PanelSection({ panel, job }: { panel: Panel; job: Job }) {
  // A result that an older version stored may not render, and Reload would restore it again.
  const [renderError] = useErrorBoundary(console.error);
  const section = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    // The control that opened this job may no longer exist. In a bookmarked job, Enter then submits the form.
    if (document.activeElement === document.body && !job.isSubmitted)
      section.current?.querySelector('input')?.focus({ preventScroll: true });
  }, [job]);
  return (
    <section ref={section} class="panel">
      <h1>{panel.heading}</h1>
      <p class="lead">{panel.description}</p>
      <JobContext value={job}>
        {renderError ? (
          <Notice kind="error">
            This result cannot be displayed.{' '}
            <JobLink panelId={panel.id} parameters={job.parameters.value}>
              Run it again
            </JobLink>
          </Notice>
        ) : (
          <panel.Body />
        )}
      </JobContext>
    </section>
  );
}

function App() {
  const job = currentJob.value;
  const panel = PANELS.find(({ id }) => id === job?.panelId) ?? PANELS[0];
  const fragment = job?.fragment ?? '';
  useLayoutEffect(() => {
    // The title becomes the name of a bookmark. The fragment's URL has no credentials.
    const site = parseFragment(fragment).parameters.url?.replace(/^https?:\/\//, '');
    document.title = joinWithDots(site, panel.label, 'Unhusk');
  }, [panel, fragment]);
  return (
    <>
      <Masthead currentPanel={panel} />
      <main class={panel.isWide ? 'wide' : undefined}>
        {job && <PanelSection key={job} panel={panel} job={job} />}
      </main>
      <footer>
        <span>Unhusk {health.value.version}</span>
        <a href="openapi.json">OpenAPI document</a>
      </footer>
    </>
  );
}

await startNavigation(PANELS.map(({ id }) => id));
render(<App />, document.body);
health.value = await callApi('health');
