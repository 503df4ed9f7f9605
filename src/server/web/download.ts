/** The browser reads the blob after `click` returns. */
const REVOKE_DELAY_MS = 60_000;

/** Saves `content` as a file, through the browser's download function. */
export function downloadFile(fileName: string, content: BlobPart, mimeType = 'text/plain'): void {
  const href = URL.createObjectURL(new Blob([content], { type: mimeType }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_DELAY_MS);
}
