const SIGNIFICANT_DIGITS = 15;

/** Formats a number to Excel's precision. Further digits are floating-point rounding error. */
export function formatGeneralNumber(value: number): string {
  const text = String(value);
  return text.length <= SIGNIFICANT_DIGITS || Number.isInteger(value)
    ? text
    : String(Number(value.toPrecision(SIGNIFICANT_DIGITS)));
}
