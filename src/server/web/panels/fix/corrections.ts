import type { Correction, PickerResponse } from '../../../picker/schemas.js';
import type { ViewTree } from '../../picker/index.js';

export type Role = Correction['role'];
export type Fix = PickerResponse<'fix'>;

export const ROLE_LABELS: Record<Role, string> = {
  keep: 'Keep',
  drop: 'Drop',
  title: 'Title',
  author: 'Author',
  date: 'Date',
};

/** The URL holds one correction in each line, as `role selector`. */
export function parseCorrections(text: string): Correction[] {
  return text.split('\n').flatMap((line) => {
    const [, role, selector] = /^(keep|drop|title|author|date) (.+)$/.exec(line) ?? [];
    return role ? { role: role as Role, selector } : [];
  });
}

export function formatCorrections(corrections: Correction[]): string {
  return corrections.map(({ role, selector }) => `${role} ${selector}`).join('\n');
}

const PARAGRAPH_TAG = /^(?:p|h[1-6]|li|dt|dd|pre|figcaption|summary)$/;

export const isBlockRole = (role: Role) => role === 'keep' || role === 'drop';

/**
 * Adds `added`. It replaces an earlier choice of the same field, and the opposite of an earlier `keep` or
 * `drop` only cancels it.
 */
export function addCorrection(corrections: Correction[], added: Correction): Correction[] {
  const isReplaced = ({ role, selector }: Correction) =>
    isBlockRole(added.role) ? isBlockRole(role) && selector === added.selector : role === added.role;
  const others = corrections.filter((correction) => !isReplaced(correction));
  const cancelsEarlier = corrections.some((earlier) => isReplaced(earlier) && earlier.role !== added.role);
  return cancelsEarlier ? others : [...others, added];
}

/** Tells what a fix does with each element of the page. */
export class FixIndex {
  readonly #tree: ViewTree;
  readonly #stripped: Set<number>;
  readonly #blocks = new Map<number, Fix['blocks'][number]>();
  /** The elements that are or contain a kept block. */
  readonly #keptAncestry = new Set<number>();

  constructor(tree: ViewTree, { blocks, stripped }: Fix) {
    this.#tree = tree;
    this.#stripped = new Set(stripped);
    for (const block of blocks) {
      if (block.index === undefined) continue;
      // Of several blocks in one element, a kept one decides.
      if (block.kept || !this.#blocks.has(block.index)) this.#blocks.set(block.index, block);
      if (block.kept) for (const ancestor of tree.getAncestry(block.index)) this.#keptAncestry.add(ancestor);
    }
  }

  get keptIndexes(): number[] {
    return [...this.#blocks].flatMap(([index, { kept }]) => (kept ? index : []));
  }

  isStripped(index: number): boolean {
    return this.#tree.findContainer(index, this.#stripped) !== undefined;
  }

  /** Returns the block that the element `index` is, or is a phrase of. */
  findBlock(index: number): Fix['blocks'][number] | undefined {
    return this.#blocks.get(this.#findNonPhrase(index));
  }

  #findNonPhrase(index: number): number {
    return this.#tree.getAncestry(index).find((ancestor) => !this.#tree.isPhrase(ancestor)) ?? index;
  }

  /** Widens a phrase to its paragraph, but not to a container of several. */
  toParagraph(index: number): number {
    const blockIndex = this.#findNonPhrase(index);
    return PARAGRAPH_TAG.test(this.#tree.getElement(blockIndex)?.tag ?? '') ? blockIndex : index;
  }

  /** Whether the element has any kept text. For an image or other element without text, its parent decides. */
  isKept(index: number): boolean {
    if (this.isStripped(index)) return false;
    if (this.#keptAncestry.has(index)) return true;
    const block = this.findBlock(index);
    if (block || this.#tree.getExcerpt(index)) return block?.kept ?? false;
    const parentWithText = this.#tree.getAncestry(index).find((ancestor) => this.#tree.getExcerpt(ancestor));
    return parentWithText !== undefined && this.#keptAncestry.has(parentWithText);
  }
}
