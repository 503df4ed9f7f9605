import type { ComponentChildren, InputHTMLAttributes, TextareaHTMLAttributes } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ClipboardContent } from '../clipboard.js';
import { copyToClipboard } from '../clipboard.js';
import type { Field } from '../state/hooks.js';
import { useJob } from '../state/hooks.js';
import { saveJob } from '../state/navigation.js';

const CONFIRMATION_DURATION_MS = 1500;
const VERBATIM_INPUT = { spellcheck: false, autocapitalize: 'off' } as const;

interface ControlProps<Value> {
  label: string;
  field: Field<Value>;
}

type InputProps = ControlProps<string> &
  Pick<InputHTMLAttributes, 'placeholder' | 'required' | 'onPaste' | 'min'>;

function bindText(field: Field<string>) {
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }) => {
    field.value = currentTarget.value;
  };
  return { value: field.value, onInput };
}

/** A panel's main form. Submitting it keeps the job in the history, and `openPanel` submits it on mount. */
export function JobForm({ onSubmit, children }: { onSubmit(): unknown; children: ComponentChildren }) {
  const job = useJob();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (job.shouldSubmit) form.current?.requestSubmit();
    job.shouldSubmit = false;
  }, [job]);
  const submitJob = (event: Event) => {
    event.preventDefault();
    onSubmit();
    job.isSubmitted = true;
    void saveJob(job);
  };
  return (
    <form ref={form} onSubmit={submitJob}>
      {children}
    </form>
  );
}

/** A form's URL field with its submit button. Read the field with `completeUrl`. */
export function UrlBar({ label, field, action, ...attributes }: InputProps & { action: string }) {
  return (
    <div class="bar">
      <input
        name="url"
        aria-label={label}
        inputmode="url"
        required
        {...VERBATIM_INPUT}
        {...attributes}
        {...bindText(field)}
      />
      <button type="submit" class="primary">
        {action}
      </button>
    </div>
  );
}

export function TextField({ label, field, ...attributes }: InputProps) {
  return (
    <label>
      {label}
      <input {...VERBATIM_INPUT} {...attributes} {...bindText(field)} />
    </label>
  );
}

export function NumberField({ label, field, ...attributes }: InputProps) {
  return (
    <label>
      {label}
      <input type="number" {...attributes} {...bindText(field)} />
    </label>
  );
}

export function TextArea({ label, field, ...attributes }: ControlProps<string> & TextareaHTMLAttributes) {
  return <textarea aria-label={label} {...VERBATIM_INPUT} {...attributes} {...bindText(field)} />;
}

export function Checkbox({ label, field }: ControlProps<boolean>) {
  return (
    <label>
      <input
        type="checkbox"
        checked={field.value}
        onChange={({ currentTarget }) => {
          field.value = currentTarget.checked;
        }}
      />
      {label}
    </label>
  );
}

/** `options` maps each value to its label. */
export function Select({
  label,
  field,
  options,
}: ControlProps<string> & { options: Record<string, string> }) {
  return (
    <label>
      {label}
      <select {...bindText(field)}>
        {Object.entries(options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Button({
  onClick,
  disabled,
  children,
}: {
  onClick(): unknown;
  disabled?: boolean;
  children: ComponentChildren;
}) {
  return (
    <button type="button" class="secondary" disabled={disabled} onClick={() => onClick()}>
      {children}
    </button>
  );
}

export function CopyButton({ getContent }: { getContent(): ClipboardContent }) {
  const [confirmation, setConfirmation] = useState<string>();
  const copyContent = () => {
    setConfirmation(copyToClipboard(getContent()) ? 'Copied' : 'Cannot copy');
    setTimeout(() => setConfirmation(undefined), CONFIRMATION_DURATION_MS);
  };
  return (
    <button type="button" class="secondary copy" aria-live="polite" onClick={copyContent}>
      {confirmation ?? 'Copy'}
    </button>
  );
}
