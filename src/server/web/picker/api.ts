import type { OperationName, PickerRequest, PickerResponse } from '../../picker/schemas.js';
import { callApi } from '../api.js';

/** A fetched page: its HTML, which every later step works on, and its sanitised view. */
export type OpenedPage = PickerResponse<'open'>;

export function callPicker<Name extends OperationName>(
  name: Name,
  body: PickerRequest<Name>,
  signal?: AbortSignal,
): Promise<PickerResponse<Name>> {
  return callApi(`v1/picker/${name}`, { body, signal });
}

export function openPage(url: string, signal?: AbortSignal): Promise<OpenedPage> {
  return callPicker('open', { url }, signal);
}

/** Returns a CSS selector for the repeated records around `examples`. Rejects with `no_match` if none repeats. */
export function inferRecordSelector(
  { snapshot }: OpenedPage,
  examples: number[],
  signal?: AbortSignal,
): Promise<PickerResponse<'selector'>> {
  return callPicker('selector', { snapshot, kind: 'record', examples }, signal);
}
