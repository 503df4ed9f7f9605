import { useMemo, useState } from 'preact/hooks';
import type { Correction, PageSnapshot, PickerResponse } from '../../../picker/schemas.js';
import { Article } from '../../components/content.js';
import { Button } from '../../components/controls.js';
import { JobLink } from '../../components/links.js';
import { CodeBlock, ErrorNotice, Notice } from '../../components/output.js';
import { Tabs } from '../../components/tabs.js';
import { downloadFile } from '../../download.js';
import { formatCount } from '../../format.js';
import { callPicker, useTask } from '../../picker/index.js';
import { describeBlockReason } from '../../reasons.js';
import { createReadingView } from '../extract/result.js';
import type { Fix } from './corrections.js';
import { isBlockRole, ROLE_LABELS } from './corrections.js';

interface CorrectionListProps {
  corrections: Correction[];
  /** Returns undefined until the server has located the selector's element. */
  describe(selector: string): string | undefined;
  onChange(corrections: Correction[]): void;
}

export function CorrectionList({ corrections, describe, onChange }: CorrectionListProps) {
  if (corrections.length === 0) return <p>None yet. Point at a block to see why it is kept or dropped.</p>;
  return (
    <ul class="corrections">
      {corrections.map(({ role, selector }, position) => {
        const description = describe(selector) ?? '…';
        const opposite = role === 'keep' ? 'drop' : 'keep';
        return (
          <li key={selector + (isBlockRole(role) ? '' : role)}>
            {isBlockRole(role) ? (
              <button
                type="button"
                class={`role ${role}`}
                title={`${ROLE_LABELS[opposite]} it instead`}
                onClick={() => onChange(corrections.with(position, { role: opposite, selector }))}
              >
                {ROLE_LABELS[role]}
              </button>
            ) : (
              <span class="role">{ROLE_LABELS[role]}</span>
            )}
            <span>{description}</span>
            <button
              type="button"
              class="remove"
              aria-label={`Remove the correction: ${ROLE_LABELS[role]} ${description}`}
              onClick={() => onChange(corrections.toSpliced(position, 1))}
            >
              ×
            </button>
          </li>
        );
      })}
    </ul>
  );
}

interface PatternControlsProps {
  snapshot: PageSnapshot;
  corrections: Correction[];
  learned: NonNullable<Fix['learned']>;
}

export function PatternControls({ snapshot, corrections, learned }: PatternControlsProps) {
  const { pattern, fileName, warnings } = learned;
  const [feedOptions, setFeedOptions] = useState<PickerResponse<'feed'>>();
  const task = useTask();
  const loadFeedOptions = () =>
    task.run(async (signal) => setFeedOptions(await callPicker('feed', { snapshot, corrections }, signal)));
  return (
    <>
      {warnings.map((warning) => (
        <Notice>{warning}</Notice>
      ))}
      <div class="actions">
        <button type="button" class="primary" onClick={() => downloadFile(fileName, pattern)}>
          Download the pattern
        </button>
        <Button onClick={loadFeedOptions}>Use it in a feed</Button>
      </div>
      <p>
        Save <code>{fileName}</code> in a directory named <code>patterns</code>, and add{' '}
        <code>--patterns patterns</code> to any <code>unhusk</code> command, or restart the server with it.
      </p>
      {task.error && <ErrorNotice error={task.error} />}
      {feedOptions && (
        <FeedLink
          {...feedOptions}
          siteUrl={`${new URL(snapshot.url).origin}/`}
          hasMetadata={corrections.some(({ role }) => !isBlockRole(role))}
        />
      )}
    </>
  );
}

function FeedLink(props: PickerResponse<'feed'> & { siteUrl: string; hasMetadata: boolean }) {
  const { selector = '', strip = '', missingCount, extraCount, siteUrl, hasMetadata } = props;
  if (!selector && !strip)
    return <Notice>A feed URL cannot express these corrections. Give the server the pattern instead.</Notice>;
  const omissions = [
    missingCount > 0 && `This page would lose ${formatCount(missingCount, 'line')}.`,
    extraCount > 0 && `This page would have ${formatCount(extraCount, 'extra line')}.`,
    hasMetadata && 'It does not set the title, author or date.',
  ].filter(Boolean);
  return (
    <div class="feed-link" role="status">
      <JobLink panelId="feed" parameters={{ url: siteUrl, selector, strip }}>
        Build this site’s feed with the fix
      </JobLink>
      {omissions.length > 0 && (
        <Notice>
          A feed URL holds only part of the fix. {omissions.join(' ')} The pattern has all of it.
        </Notice>
      )}
    </div>
  );
}

/** The reading view, which requests the page's images only after the user asks for them. */
function OfflineArticle({ page }: Pick<Fix, 'page'>) {
  const [showsImages, setShowsImages] = useState(false);
  const content = useMemo(() => replaceImagesWithLabels(page.content), [page]);
  return (
    <>
      <Article page={showsImages ? page : { ...page, content }} />
      {!showsImages && page.content.includes('<img ') && (
        <Button onClick={() => setShowsImages(true)}>Show the images</Button>
      )}
    </>
  );
}

function replaceImagesWithLabels(html: string): string {
  // A template's content is inert, so its images are not requested.
  const template = Object.assign(document.createElement('template'), { innerHTML: html });
  for (const image of template.content.querySelectorAll('img')) {
    const textContent = image.alt ? `Image: ${image.alt}` : 'Image';
    image.replaceWith(
      Object.assign(document.createElement('span'), { className: 'failed-image', textContent }),
    );
  }
  return template.innerHTML;
}

export function FixResult({ fix: { page, blocks, learned } }: { fix: Fix }) {
  const pattern = learned?.pattern ?? '# Make a correction to get a pattern.\n';
  const formatReasons = () =>
    blocks.map((block) => `${block.text}\n${describeBlockReason(block)}\n`).join('\n');
  const renderReasons = () => (
    <ul class="reasons">
      {blocks.map((block) => (
        <li class={block.kept ? 'kept' : undefined}>
          <p dir="auto">{block.text}</p>
          <small>{describeBlockReason(block)}</small>
        </li>
      ))}
    </ul>
  );
  return (
    <Tabs
      views={[
        { ...createReadingView(page), label: 'Result', render: () => <OfflineArticle page={page} /> },
        { label: 'Reasons', render: renderReasons, getClipboardContent: formatReasons },
        { label: 'Pattern', render: () => <CodeBlock text={pattern} />, getClipboardContent: () => pattern },
      ]}
    />
  );
}
