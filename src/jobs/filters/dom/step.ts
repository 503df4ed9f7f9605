import type { ChainStep } from '../chain.js';
import { toFilterError } from '../chain.js';
import type { DomFilter } from '../filter.js';
import { DomPage } from './page.js';

/** An initialized DOM filter. */
export interface DomStepMember {
  name: string;
  filter: DomFilter;
  state: unknown;
}

/** Creates a chain step that parses the HTML once and runs `members` in order. */
export function createDomStep(name: string, members: readonly DomStepMember[]): ChainStep {
  return {
    name,
    async run(document) {
      if (!document.isHtml) return 'skip';
      const acceptingMembers = members.filter(
        ({ filter, state }) => filter.accepts?.(document, state) ?? true,
      );
      if (acceptingMembers.length === 0) return 'skip';
      const page = new DomPage(document);
      for (const member of acceptingMembers) {
        try {
          await member.filter.edit(page, member.state);
        } catch (error) {
          throw toFilterError(member.name, error);
        }
      }
      return page.finish();
    },
  };
}
