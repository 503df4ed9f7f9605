import { useState } from 'preact/hooks';
import type { PickerResponse } from '../../picker/schemas.js';
import { ErrorNotice, Notice } from '../components/output.js';
import type { OpenedPage } from './api.js';
import { callPicker } from './api.js';
import { useTask } from './use-task.js';
import { ViewTree } from './view-tree.js';

export interface PickedElement {
  index: number;
  /** Set if a typed example was found in an attribute instead of the element's text. */
  attribute?: string;
}

/** Picks the element that holds a typed value. If there are several, the user chooses one. */
export function ExampleSearch({ page, onPick }: { page: OpenedPage; onPick(picked: PickedElement): void }) {
  const [value, setValue] = useState('');
  const [matches, setMatches] = useState<PickerResponse<'search'>['matches']>();
  const task = useTask();
  const pickMatch = ({ index, attribute }: PickedElement) => {
    setMatches(undefined);
    setValue('');
    onPick({ index, attribute });
  };
  const searchPage = () =>
    task.run(async (signal) => {
      if (!value.trim()) return;
      const found = await callPicker('search', { snapshot: page.snapshot, value }, signal);
      if (found.matches.length === 1) pickMatch(found.matches[0]);
      else setMatches(found.matches);
    });
  // The viewer may be inside a panel's form, so this is not a form itself.
  const searchOnEnter = (event: KeyboardEvent) => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    void searchPage();
  };
  return (
    <>
      <search class="example">
        <input
          type="search"
          aria-label="Type an example"
          placeholder="Or type an example"
          value={value}
          onInput={({ currentTarget }) => {
            setValue(currentTarget.value);
            setMatches(undefined);
          }}
          onKeyDown={searchOnEnter}
        />
        <button type="button" class="secondary" onClick={searchPage}>
          Find
        </button>
      </search>
      {task.error && <ErrorNotice error={task.error} />}
      {matches?.length === 0 && (
        <Notice>The page does not contain this text. Try a shorter part of it.</Notice>
      )}
      {matches && matches.length > 0 && (
        <ul class="choices" aria-label="Elements with this text">
          {matches.map((match) => (
            <li key={match.index}>
              <button type="button" dir="auto" onClick={() => pickMatch(match)}>
                {match.attribute || !ViewTree.from(page.view).getElement(match.index)
                  ? `Hidden data “${match.text}”`
                  : ViewTree.from(page.view).describe(match.index)}
              </button>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
