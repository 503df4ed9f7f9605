/** With `html`, a word processor pastes the formatted version and a plain text field pastes `text`. */
export type ClipboardContent = string | { text: string; html: string };

/** Uses the copy command, because the Clipboard API is unavailable over plain HTTP on a local network. */
export function copyToClipboard(content: ClipboardContent): boolean {
  const setData = (event: ClipboardEvent) => {
    event.preventDefault();
    event.clipboardData?.setData('text/plain', typeof content === 'string' ? content : content.text);
    if (typeof content !== 'string') event.clipboardData?.setData('text/html', content.html);
  };
  // Safari runs the command only if something is selected.
  const { activeElement } = document;
  const field = Object.assign(document.createElement('textarea'), { className: 'offscreen', value: ' ' });
  field.addEventListener('copy', setData);
  document.body.appendChild(field).select();
  const isCopied = document.execCommand('copy');
  field.remove();
  if (activeElement instanceof HTMLElement) activeElement.focus();
  return isCopied;
}
