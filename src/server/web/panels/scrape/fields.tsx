import type { Results, Value } from '../../../../jobs/scrapers/record.js';
import { isNestedRecord, valuesIn } from '../../../../jobs/scrapers/record.js';
import { Button, Checkbox, Select } from '../../components/controls.js';
import { formatCount } from '../../format.js';
import { ViewTree } from '../../picker/index.js';
import type { ScraperField } from './definition.js';
import { getMatches, getScope, isRecord, isRepeated } from './edits.js';
import { getReadingLabel, READINGS } from './readings.js';
import type { Builder } from './use-builder.js';

const MAX_SAMPLE_VALUES = 3;
const MAX_SAMPLE_LENGTH = 200;

interface FieldProps {
  builder: Builder;
  field: ScraperField;
  results: Results | undefined;
}

export function FieldList({ fields, ...props }: Omit<FieldProps, 'field'> & { fields: ScraperField[] }) {
  return (
    <ul class="fields">
      {/* The position is the key, so that a renamed field keeps the focus. */}
      {fields.map((field, position) => (
        <FieldCard key={position} field={field} {...props} />
      ))}
    </ul>
  );
}

/** Returns the values of the field at `path`, in all records. */
function collectValues(results: Results | undefined, [name, ...rest]: string[]): Value[] {
  const result = results && Object.hasOwn(results, name) ? results[name] : undefined;
  if (!result || rest.length === 0) return valuesIn(result);
  const records = Array.isArray(result.value) ? valuesIn(result).filter(isNestedRecord) : [result as Results];
  return records.flatMap((record) => collectValues(record, rest));
}

function FieldCard({ builder, field, results }: FieldProps) {
  const { name, element, children } = field;
  const isActive = builder.activeField?.id === field.id;
  const values = field.isFollowable ? [] : collectValues(results, field.path);
  const count = field.isFollowable ? getMatches(builder.matches, field).length : values.length;
  const texts = values.flat().filter((value) => typeof value === 'string');
  const renameField = async (input: HTMLInputElement) => {
    const newName = input.value.trim();
    input.value = name;
    if (newName !== name)
      await builder.editField(field, (current, draft) => draft.renameField(current, newName));
  };
  return (
    <li class="field" aria-label={`Field ${name}`} aria-current={isActive || undefined}>
      <div class="field-head">
        <input
          key={name}
          name="field"
          aria-label="Name"
          defaultValue={name}
          spellcheck={false}
          autocapitalize="off"
          onFocus={() => builder.selectField(field)}
          onChange={({ currentTarget }) => renameField(currentTarget)}
        />
        <button
          type="button"
          class={count > 0 || !results ? 'count' : 'count warning'}
          aria-expanded={isActive}
          onClick={() => builder.selectField(field)}
        >
          {element.selector ? formatCount(count, isRecord(field) ? 'record' : 'value') : 'group'}
        </button>
        <button
          type="button"
          class="remove"
          aria-label={`Remove ${name}`}
          onClick={() => builder.editField(field, (current, draft) => void draft.removeField(current))}
        >
          ×
        </button>
      </div>
      {element.follow && <small>From the pages that “{String(element.follow)}” links to</small>}
      {field.isFollowable && <small>Only followed, and not part of the results</small>}
      {texts.slice(0, isActive ? MAX_SAMPLE_VALUES : 1).map((text) => (
        <p dir="auto">{text.slice(0, MAX_SAMPLE_LENGTH)}</p>
      ))}
      {isActive && element.selector && (
        <FieldControls
          builder={builder}
          field={field}
          url={texts.find((text) => /^https?:\/\/\S+$/.test(text))}
        />
      )}
      {children.length > 0 && <FieldList fields={children} builder={builder} results={results} />}
    </li>
  );
}

/** `url` is the field's first value that is a URL. */
function FieldControls({ builder, field, url }: Omit<FieldProps, 'results'> & { url?: string }) {
  const { shown, matches, editOnPage } = builder;
  const { element } = field;
  const [firstMatch] = getMatches(matches, field);
  const isOnPage = shown && firstMatch !== undefined;
  const link = isOnPage ? ViewTree.from(shown.page.view).findLink(firstMatch) : undefined;
  const hasRepeats = isRepeated(matches, field);
  const updateElement = (changes: ScraperField['element']) =>
    builder.editField(field, (current) => {
      Object.assign(current.element, changes);
      return current;
    });
  const reading = getReadingLabel(element);
  const labels = Object.keys(READINGS).filter(
    (label) => label !== 'Link' || (isOnPage && link === firstMatch),
  );
  return (
    <div class="field-controls">
      {!isRecord(field) && (
        <div class="options">
          <Select
            label="Read"
            options={Object.fromEntries([...labels, reading].map((label) => [label, label]))}
            field={createControl(reading, (label) => updateElement(READINGS[label as keyof typeof READINGS]))}
          />
          {(url || element.download) && (
            <Checkbox
              label="Download the files"
              field={createControl(Boolean(element.download), (isOn) =>
                updateElement({ download: isOn || undefined }),
              )}
            />
          )}
        </div>
      )}
      {isOnPage && !isRecord(field) && hasRepeats && !getScope(field) && !field.isFollowable && (
        <Button onClick={() => editOnPage(field, (edit, current) => edit.groupIntoRecords(current))}>
          Group into records
        </Button>
      )}
      {url && shown && <Button onClick={() => builder.showLinkedPage(field, url)}>Follow the link</Button>}
      {link !== undefined && !url && !isRecord(field) && (
        <Button onClick={() => editOnPage(field, (edit, current) => edit.addLinkField(current))}>
          Add its link
        </Button>
      )}
      {isOnPage && !isRecord(field) && (
        <Button onClick={() => editOnPage(field, (edit, current) => edit.setRepeated(current, !hasRepeats))}>
          {hasRepeats ? 'Only this one' : 'All similar'}
        </Button>
      )}
      {shown && (
        <button
          type="button"
          class="secondary"
          aria-pressed={builder.isCorrecting}
          onClick={() => builder.setCorrecting(!builder.isCorrecting)}
        >
          Correct the matches
        </button>
      )}
    </div>
  );
}

/** Adapts a value and its setter to the `Field` that a control takes. */
function createControl<Type>(value: Type, onChange: (value: Type) => unknown) {
  return {
    get value() {
      return value;
    },
    set value(newValue) {
      onChange(newValue);
    },
  };
}
