// Commander parsers for flag values.
import { InvalidArgumentError } from 'commander';

export function collectValues(value: string, previous: string[] = []): string[] {
  return [...previous, value];
}

export function collectCommaSeparated(value: string, previous: string[] = []): string[] {
  return [...previous, ...value.split(',').map((entry) => entry.trim())];
}

export function parsePositiveNumber(value: string): number {
  if (Number(value) > 0) return Number(value);
  throw new InvalidArgumentError('It must be a number greater than 0.');
}

export function parseCount(value: string): number {
  if (/^\d+$/.test(value)) return Number(value);
  throw new InvalidArgumentError('It must be a non-negative integer.');
}
