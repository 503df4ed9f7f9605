import { useEffect, useMemo, useState } from 'preact/hooks';
import type { OpenedPage, PickedElement } from '../../picker/index.js';
import { callPicker, useTask } from '../../picker/index.js';
import type { Field } from '../../state/hooks.js';
import { useStoredValue } from '../../state/hooks.js';
import type { ScraperField } from './definition.js';
import { ScraperDraft } from './definition.js';
import type { FieldMatches, ShownPage } from './edits.js';
import { fetchMatches, PageEdit } from './edits.js';

/** Longer than the usual interval between keystrokes in the JSON. */
export const DEBOUNCE_MS = 250;
const MAX_UNDO_STEPS = 50;

/** An opened page, and the key under which the server keeps the pages that it links to. */
export interface ScrapedSite {
  page: OpenedPage;
  cacheKey: string;
  /** Whether the page's URL had a user name or password. */
  hasLogin: boolean;
}

type EditResult = ScraperField | undefined;

export type Builder = ReturnType<typeof useBuilder>;

/** The state of the builder. The JSON text in `definition` is the only copy of the scraper. */
export function useBuilder(definition: Field<string>, site: ScrapedSite | undefined) {
  const linked = useStoredValue<(Required<ShownPage> & { cacheKey: string }) | undefined>(
    'linked',
    undefined,
  );
  const [activeId, setActiveId] = useState<string>();
  const [isCorrecting, setCorrecting] = useState(false);
  const [undoTexts, setUndoTexts] = useState<string[]>([]);
  const task = useTask();
  const text = definition.value;
  const pageUrl = site?.page.snapshot.url;
  const draft = useMemo(() => ScraperDraft.parse(text, pageUrl), [text, pageUrl]);
  const isLinkShown = linked.value?.cacheKey === site?.cacheKey && draft?.getField(linked.value?.link.id);
  const shown: ShownPage | undefined = isLinkShown ? linked.value : site;
  const matches = useMatches(draft, shown);
  const activeField = draft?.getField(activeId);

  function replaceText(newText: string): void {
    const previousText = definition.value;
    if (newText === previousText) return;
    setUndoTexts((texts) => [...texts, previousText].slice(-MAX_UNDO_STEPS));
    definition.value = newText;
  }

  /** Applies `edit` to the current scraper. The field that it returns becomes the active one. */
  function editDraft(edit: (draft: ScraperDraft, signal: AbortSignal) => EditResult | Promise<EditResult>) {
    return task.run(async (signal) => {
      const originalText = definition.value;
      const edited = ScraperDraft.parse(originalText, pageUrl);
      if (!edited) throw new Error('The JSON has an error. Correct it first.');
      const unedited = String(edited);
      const field = await edit(edited, signal);
      if (definition.value !== originalText) throw new Error('The JSON changed meanwhile. Try again.');
      if (String(edited) !== unedited) replaceText(String(edited));
      setActiveId(field?.id);
    });
  }

  function editField(
    { id }: ScraperField,
    edit: (field: ScraperField, draft: ScraperDraft, signal: AbortSignal) => EditResult | Promise<EditResult>,
  ) {
    return editDraft((current, signal) => {
      const field = current.getField(id);
      return field && edit(field, current, signal);
    });
  }

  function editOnPage(
    target: ScraperField,
    edit: (pageEdit: PageEdit, field: ScraperField) => Promise<EditResult>,
  ) {
    return editField(target, async (field, current, signal) =>
      edit(await PageEdit.start(current, shown as ShownPage, signal), field),
    );
  }

  return {
    draft,
    shown,
    matches,
    activeField,
    task,
    isCorrecting: isCorrecting && activeField !== undefined,
    canUndo: undoTexts.length > 0,
    setCorrecting,
    replaceText,
    editField,
    editOnPage,
    selectField({ id }: ScraperField) {
      if (id !== activeId) setCorrecting(false);
      setActiveId(id);
    },
    pickElement(picked: PickedElement) {
      if (isCorrecting && activeField)
        return editOnPage(activeField, (edit, field) => edit.toggleMatch(field, picked.index));
      setCorrecting(false);
      return editDraft(async (current, signal) =>
        (await PageEdit.start(current, shown as ShownPage, signal)).addField(picked),
      );
    },
    undo() {
      definition.value = undoTexts.at(-1) ?? text;
      setUndoTexts(undoTexts.slice(0, -1));
    },
    /** Shows the page at `url`, so that picked values are read from every page that `field` links to. */
    showLinkedPage: ({ id, path }: ScraperField, url: string) =>
      task.run(async (signal) => {
        const { cacheKey } = site as ScrapedSite;
        // The scraper fetches the URL without its fragment, and both are to share one response.
        const page = await callPicker('open', { url: url.split('#', 1)[0], cacheKey }, signal);
        linked.value = { page, link: { id, path }, cacheKey };
        setActiveId(undefined);
      }),
    showMainPage() {
      linked.value = undefined;
    },
  };
}

const NO_MATCHES: FieldMatches = [];

/** An invalid scraper has no matches. Its error is reported with the results. */
function useMatches(draft: ScraperDraft | undefined, shown: ShownPage | undefined): FieldMatches {
  const [state, setState] = useState<{ page?: OpenedPage; fields: FieldMatches }>({ fields: NO_MATCHES });
  useEffect(() => {
    if (!draft || !shown) return undefined;
    const controller = new AbortController();
    const timer = setTimeout(async () => {
      const fields = await fetchMatches(draft, shown, controller.signal).catch(() => NO_MATCHES);
      if (!controller.signal.aborted) setState({ page: shown.page, fields });
    }, DEBOUNCE_MS / 5);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [draft, shown]);
  return draft && state.page === shown?.page ? state.fields : NO_MATCHES;
}
