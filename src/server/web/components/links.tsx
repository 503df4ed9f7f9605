import type { AnchorHTMLAttributes, ComponentChildren } from 'preact';
import type { JobParameters, JobValues } from '../state/job.js';
import { formatFragment } from '../state/job.js';
import { latestJobs, openPanel, showPanel } from '../state/navigation.js';

interface LinkProps extends Pick<AnchorHTMLAttributes, 'class' | 'aria-current'> {
  panelId: string;
  children: ComponentChildren;
}

/** A click with a modifier key is left to the browser, which opens a tab or window. */
function handlePlainClick(navigate: () => void) {
  return (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate();
  };
}

/** Returns to a panel as the user left it. */
export function PanelLink({ panelId, ...attributes }: LinkProps) {
  const href = latestJobs.value[panelId]?.fragment ?? `#${panelId}`;
  return <a {...attributes} href={href} onClick={handlePlainClick(() => showPanel(panelId))} />;
}

/** Opens a panel with the given input, and submits its form. */
export function JobLink({
  panelId,
  parameters,
  values,
  ...attributes
}: LinkProps & { parameters: JobParameters; values?: JobValues }) {
  const openJob = handlePlainClick(() => openPanel(panelId, parameters, values));
  return <a {...attributes} href={formatFragment(panelId, parameters)} onClick={openJob} />;
}
