import type { ComponentChildren } from 'preact';
import type { ExplainedBlock } from '../../../../core/extract/explain/explanation.js';
import type { Page } from '../../../../core/extract/page.js';
import type { FormatName } from '../../../../core/render/render.js';
import { presentPage } from '../../../../pipeline/present.js';
import { Article } from '../../components/content.js';
import { CodeBlock, ErrorNotice, PropertyList } from '../../components/output.js';
import type { ResultView } from '../../components/tabs.js';
import { createJsonView, Tabs } from '../../components/tabs.js';
import { describePartial, describeStatus } from '../../errors.js';
import { formatCount } from '../../format.js';
import { describeBlockReason } from '../../reasons.js';
import { hasStructuredData, StructuredView } from './structured.js';

function formatWithTitle({ title, formats }: Page, format: FormatName): string {
  return presentPage({ title, content: formats?.[format] ?? '' }, format);
}

export function createReadingView(page: Page): ResultView {
  return {
    label: 'Reading',
    render: () => <Article page={page} />,
    getClipboardContent: () => ({ text: formatWithTitle(page, 'text'), html: formatWithTitle(page, 'html') }),
  };
}

export function ExtractResult({ page, action }: { page: Page; action: ComponentChildren }) {
  const { content, formats, explanation, structured, ...metadata } = page;
  const { blocks = [], sources = {} } = explanation ?? {};
  const views: (ResultView | false | undefined)[] = [
    createReadingView(page),
    {
      label: 'Markdown',
      render: () => <CodeBlock text={formatWithTitle(page, 'markdown')} />,
      getClipboardContent: () => formatWithTitle(page, 'markdown'),
    },
    structured &&
      hasStructuredData(structured) && {
        ...createJsonView('Data', structured),
        render: () => <StructuredView data={structured} />,
      },
    {
      ...createJsonView('Metadata', metadata),
      render: () => (
        <PropertyList rows={Object.entries(metadata).map(([name, value]) => [name, value, sources[name]])} />
      ),
    },
    {
      ...createJsonView('Kept and dropped', blocks),
      render: () => <BlockDecisions page={page} blocks={blocks} />,
    },
  ];
  return (
    <>
      {page.status !== 'ok' && <ErrorNotice kind="warning" error={describeStatus(page.status)} />}
      {page.partial && <ErrorNotice kind="warning" error={describePartial(page.partial)} />}
      {action}
      <Tabs views={views.filter((view) => !!view)} />
    </>
  );
}

function summarizeDecisions({ method, partial }: Page, blocks: ExplainedBlock[]): string {
  if (method === 'document')
    return `This is a document and not a web page, so all of the text ${partial ? 'that could be read ' : ''}is kept.`;
  if (blocks.length === 0) return 'The page has no text.';
  return `Kept ${blocks.filter(({ kept }) => kept).length} of ${formatCount(blocks.length, 'block')}. Open one to see why.`;
}

function BlockDecisions({ page, blocks }: { page: Page; blocks: ExplainedBlock[] }) {
  return (
    <div class="decisions">
      <p>{summarizeDecisions(page, blocks)}</p>
      {blocks.map((block) => (
        <details key={block} class={block.kept ? 'kept' : 'dropped'}>
          <summary>
            <span class="decision">{block.kept ? 'Kept' : 'Dropped'}</span>
            <span dir="auto">{block.text}</span>
          </summary>
          <p>{describeBlockReason(block)}</p>
        </details>
      ))}
    </div>
  );
}
