import type { Element } from '../../../core/html/tree.js';
import { createElement } from '../../../core/html/tree.js';
import type { XmlElement } from '../../xml/xml.js';

/** Maps an Office Math structure to the equivalent MathML tag, followed by the names of its arguments. */
const STRUCTURES = new Map([
  ['f', ['mfrac', 'num', 'den']],
  ['sSup', ['msup', 'e', 'sup']],
  ['sSub', ['msub', 'e', 'sub']],
  ['sSubSup', ['msubsup', 'e', 'sub', 'sup']],
  ['limLow', ['munder', 'e', 'lim']],
  ['limUpp', ['mover', 'e', 'lim']],
]);

/** Converts an `<m:oMath>` to MathML. */
export function convertOfficeMath(math: XmlElement, isDisplayed = false): Element {
  return createElement('math', isDisplayed ? { display: 'block' } : {}, [convertRow(math)]);
}

const createMathElement = (tag: string, ...children: (Element | string)[]) =>
  createElement(tag, {}, children);
const convertRow = (parent: XmlElement | undefined): Element =>
  createElement('mrow', {}, parent?.getChildren().flatMap(convertNode));
const convertMatrix = (rows: readonly XmlElement[][]) =>
  createElement(
    'mtable',
    {},
    rows.map((cells) =>
      createElement(
        'mtr',
        {},
        cells.map((cell) => createMathElement('mtd', convertRow(cell))),
      ),
    ),
  );

function convertNode(node: XmlElement): Element | Element[] {
  const convertArgument = (name: string) => convertRow(node.getChild(name));
  const createOperator = (name: string, defaultValue: string) =>
    createMathElement(
      'mo',
      node.getChild(`${node.name}Pr`)?.getChild(name)?.getAttribute('val') ?? defaultValue,
    );
  const [tag, ...argumentNames] = STRUCTURES.get(node.name) ?? [];
  if (tag) return createMathElement(tag, ...argumentNames.map(convertArgument));
  switch (node.name) {
    case 't':
      return Array.from(node.text.matchAll(/(\d+(?:\.\d+)?)|(\p{L}+)|\S/gu), ([token, number, name]) =>
        createMathElement(number ? 'mn' : name ? 'mi' : 'mo', token),
      );
    case 'rad':
      return node.getChild('deg')?.text.trim()
        ? createMathElement('mroot', convertArgument('e'), convertArgument('deg'))
        : createMathElement('msqrt', convertArgument('e'));
    case 'nary':
      return [
        createMathElement(
          'msubsup',
          createOperator('chr', '∫'),
          convertArgument('sub'),
          convertArgument('sup'),
        ),
        convertArgument('e'),
      ];
    case 'acc':
      return createMathElement('mover', convertArgument('e'), createOperator('chr', '^'));
    case 'bar':
      return createMathElement('mover', convertArgument('e'), createMathElement('mo', '¯'));
    case 'd': {
      const items = node
        .getChildren('e')
        .flatMap((item, index) =>
          index > 0 ? [createOperator('sepChr', '|'), convertRow(item)] : convertRow(item),
        );
      return createElement('mrow', {}, [
        createOperator('begChr', '('),
        ...items,
        createOperator('endChr', ')'),
      ]);
    }
    case 'm':
      return convertMatrix(node.getChildren('mr').map((line) => line.getChildren('e')));
    case 'eqArr':
      return convertMatrix(node.getChildren('e').map((line) => [line]));
    default:
      return node.name === 'del' ? [] : node.getChildren().flatMap(convertNode);
  }
}
