import type { XmlElement } from '../../xml/xml.js';
import { getPropertyValue } from './styles.js';

export interface NumberingMarker {
  /** Undefined for a bullet. */
  number?: number;
  /** The label that Word displays, such as "2.1" or "(b)". */
  label: string;
  /** Whether an HTML list's own marker is equivalent to the label. */
  isPlain: boolean;
}

interface NumberingInstance {
  levels: Map<number | undefined, XmlElement>;
  /** The current number at each level. Lists that share a definition share these counters. */
  counts: number[];
  /** The start override for each level. It is deleted once applied. */
  restarts: Map<number | undefined, number>;
}

const MAX_LEVELS = 9;

/** Computes list numbers, because Word stores only the numbering definitions. */
export class Numbering {
  private readonly lists = new Map<string | undefined, NumberingInstance>();

  constructor(root: XmlElement | undefined) {
    const abstracts = root?.getChildren('abstractNum') ?? [];
    const byStyle = new Map(
      abstracts.map((definition) => [getPropertyValue(definition, 'styleLink') ?? '', definition]),
    );
    const definitions = new Map(
      abstracts.map((definition) => {
        const levels = (
          byStyle.get(getPropertyValue(definition, 'numStyleLink') ?? '\0') ?? definition
        ).getChildren('lvl');
        return [
          definition.getAttribute('abstractNumId'),
          { levels: levels.slice(0, MAX_LEVELS), counts: [] },
        ];
      }),
    );
    for (const list of root?.getChildren('num') ?? []) {
      const { levels = [], counts = [] } = definitions.get(getPropertyValue(list, 'abstractNumId')) ?? {};
      const restarts: NumberingInstance['restarts'] = new Map();
      for (const override of list.getChildren('lvlOverride')) {
        const start = override.getChild('startOverride')?.getUnsignedInt('val');
        if (start !== undefined) restarts.set(override.getUnsignedInt('ilvl'), start);
      }
      const levelsByIndex = new Map(
        [...levels, ...list.findAll('lvl')].map((level) => [level.getUnsignedInt('ilvl'), level]),
      );
      this.lists.set(list.getAttribute('numId') ?? '', { levels: levelsByIndex, counts, restarts });
    }
  }

  /** Advances the counter of list `id` at `level` and returns the paragraph's marker. */
  nextMarker(id: string | undefined, level: number): NumberingMarker | undefined {
    const list = this.lists.get(id);
    const levelDefinition = list?.levels.get(level);
    if (!list || !levelDefinition || level >= MAX_LEVELS) return undefined;
    const { levels, counts, restarts } = list;
    const getStartNumber = (levelIndex: number) =>
      levels.get(levelIndex)?.getChild('start')?.getUnsignedInt('val') ?? 1;
    const number = restarts.get(level) ?? (counts[level] ?? getStartNumber(level) - 1) + 1;
    restarts.delete(level);
    counts[level] = number;
    counts.length = level + 1;
    const format = getPropertyValue(levelDefinition, 'numFmt');
    const pattern = getPropertyValue(levelDefinition, 'lvlText') ?? '';
    if (format === 'bullet') return { label: '', isPlain: true };
    if (format === 'none' || !pattern) return undefined;
    const label = pattern.replace(/%([1-9])/g, (_, levelNumber) =>
      formatNumber(
        counts[levelNumber - 1] ?? getStartNumber(levelNumber - 1),
        getPropertyValue(levels.get(levelNumber - 1), 'numFmt'),
      ),
    );
    return { number, label, isPlain: /^%\d[.)]?$/.test(pattern) };
  }
}

const ROMAN_NUMERALS = {
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
};
const MAX_FORMATTED_NUMBER = 3999;

function formatNumber(number: number, format = ''): string {
  if (number < 1 || number > MAX_FORMATTED_NUMBER || !/Letter|Roman/.test(format)) return String(number);
  let text = '';
  if (format.endsWith('Letter'))
    text = String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));
  else {
    let remainder = number;
    for (const [digits, value] of Object.entries(ROMAN_NUMERALS))
      for (; remainder >= value; remainder -= value) text += digits;
  }
  return format.startsWith('upper') ? text.toUpperCase() : text;
}
