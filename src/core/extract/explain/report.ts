import { escapeUTF8 } from 'entities/escape';
import type { ExplainedBlock, Explanation } from './explanation.js';

const EXCERPT_LENGTH = 90;

function formatReasons({ fate: reason, reasons }: ExplainedBlock): string {
  const causes = reasons.map(({ cause, effect }) => `${effect > 0 ? '+' : ''}${effect} ${cause}`);
  return [reason, ...causes].join('; ');
}

function formatSummary({ sources, timings }: Explanation): string[] {
  const durations = Object.entries(timings).map(([stage, durationMs]) => `${stage} ${durationMs.toFixed(2)}`);
  return [
    ...Object.entries(sources).map(([field, source]) => `${field}: ${source}`),
    `milliseconds: ${durations.join(', ')}`,
  ];
}

/**
 * Formats the explanation for a terminal. Control characters are removed, so that a page cannot inject escape
 * sequences.
 */
export function formatExplanationText(explanation: Explanation): string {
  const blocks = explanation.blocks.flatMap((block) => [
    `${block.kept ? 'keep' : 'drop'} ${block.score.toFixed(2)} <${block.tag}> ${block.text.slice(0, EXCERPT_LENGTH)}`,
    `          ${formatReasons(block)}`,
  ]);
  return [...blocks, '', ...formatSummary(explanation)]
    .map((line) => line.replace(/\p{Cc}/gu, ''))
    .join('\n');
}

export const REPORT_TITLE = '<title>Kept and dropped by Unhusk</title>';

const STYLE = `
body { max-width: 50rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui; color-scheme: light dark }
details { margin: 0.2rem 0; padding: 0.2rem 0.6rem; border-inline-start: 4px solid; overflow-wrap: anywhere }
.kept { border-color: #1a9850; background: #1a985022 }
.dropped { border-color: #d73027; background: #d7302718; font-size: 0.85em }
.heading summary { font-weight: bold }
summary { list-style: none; cursor: pointer }
small, pre { opacity: 0.75; white-space: pre-wrap }`;

/**
 * Renders the page's text with kept and dropped blocks coloured. The report contains none of the page's
 * markup and loads no resources.
 */
export function explanationAsHtml(explanation: Explanation): string {
  const blocks = explanation.blocks.map((block) => {
    const className = `${block.kept ? 'kept' : 'dropped'}${/^h\d$/.test(block.tag) ? ' heading' : ''}`;
    const summary = `<summary dir="auto"><small>${block.score.toFixed(2)}</small> ${escapeUTF8(block.text)}</summary>`;
    return `<details class="${className}">${summary}<small>${escapeUTF8(formatReasons(block))}</small></details>`;
  });
  return `<!DOCTYPE html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
${REPORT_TITLE}
<style>${STYLE}</style>
<p>Green is kept and red is dropped. Open a block to see why.</p>
<pre>${escapeUTF8(formatSummary(explanation).join('\n'))}</pre>
${blocks.join('\n')}
`;
}
