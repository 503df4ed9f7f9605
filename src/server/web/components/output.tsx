import type { ComponentChildren } from 'preact';
import type { ErrorDescription } from '../errors.js';
import type { JobRequest } from '../state/hooks.js';

type NoticeKind = 'error' | 'warning';

export function Notice({ kind = 'warning', children }: { kind?: NoticeKind; children: ComponentChildren }) {
  return (
    <div class={`notice ${kind}`} role={kind === 'error' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

export function ErrorNotice({ error, kind = 'error' }: { error: ErrorDescription; kind?: NoticeKind }) {
  return (
    <Notice kind={kind}>
      <strong>{error.summary}</strong>
      {error.advice && <p>{error.advice}</p>}
      {error.detail && (
        <details>
          <summary>Technical details</summary>
          {error.detail}
        </details>
      )}
    </Notice>
  );
}

interface OutputProps<Result> {
  request: JobRequest<Result>;
  children(result: Result): ComponentChildren;
}

/** Shows the progress of `request`, then its error or its result. */
export function Output<Result>({ request, children }: OutputProps<Result>) {
  const { result, error, isLoading } = request;
  return (
    <>
      <p class="offscreen" aria-live="polite">
        {isLoading ? 'Loading' : result !== undefined && 'The result is ready'}
      </p>
      <div class="output" aria-busy={isLoading || undefined}>
        {error && <ErrorNotice error={error} />}
        {result !== undefined && children(result)}
      </div>
    </>
  );
}

export function CodeBlock({ text }: { text: string }) {
  return <pre class="code">{text}</pre>;
}

export type PropertyRow = [name: string, value: unknown, note?: string];

/** A description list of `rows`, without those whose value is empty. */
export function PropertyList({ rows }: { rows: PropertyRow[] }) {
  const formatValue = (value: unknown): string => {
    if (Array.isArray(value)) return value.map(formatValue).join(', ');
    return value && typeof value === 'object' ? JSON.stringify(value) : String(value ?? '');
  };
  return (
    <dl class="properties">
      {rows.map(
        ([name, value, note]) =>
          formatValue(value) && (
            <>
              <dt>{name}</dt>
              <dd>
                <bdi>{formatValue(value)}</bdi>
                {note && <small>{note}</small>}
              </dd>
            </>
          ),
      )}
    </dl>
  );
}
