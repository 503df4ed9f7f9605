import type { FunctionComponent } from 'preact';

/** One tool on the page. `panels/index.ts` lists them. */
export interface Panel {
  /** The URL fragment that selects the panel: `#id`, or `#id?name=value` with parameters. */
  id: string;
  label: string;
  heading: string;
  description: string;
  /** Uses the full width of a large viewport. */
  isWide?: boolean;
  /** Keeps its state in the hooks of `state/hooks.ts`. It is mounted again for each job. */
  Body: FunctionComponent;
}
