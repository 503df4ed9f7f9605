// A separate chunk, which is loaded when a result first has a formula.
import temml from 'temml';

/** Bounds the size that a formula can request, in em and in pt. */
const MAX_SIZE: [number, number] = [20, 200];

/** Replaces the delimited TeX in `element` with MathML. TeX that cannot be parsed stays as it is. */
export function renderFormula(element: HTMLElement): void {
  const source = element.textContent;
  try {
    temml.render(source.slice(2, -2), element, {
      displayMode: source.startsWith('\\['),
      throwOnError: true,
      maxSize: MAX_SIZE,
      // Temml writes `\pmb` as a style attribute, which the CSP blocks.
      macros: { '\\pmb': '\\boldsymbol' },
    });
  } catch {
    element.textContent = source;
  }
}
