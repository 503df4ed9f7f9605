import { hasSubstring } from '../../html/characters.js';
import type { Text } from '../../html/tree.js';
import { splitAtMath } from '../math/delimiters.js';
import { addMath } from '../math/read.js';
import { classifyText, TextFlag } from '../normalize.js';
import type { ContentReader } from '../reader.js';

export function readTextNode(node: Text, reader: ContentReader): void {
  const flags = classifyText(node);
  const { text } = node;
  const { flow } = reader;
  const parts = flags & TextFlag.TexDelimiter && splitAtMath(text);
  if (parts && reader.typesetter.isLoaded) {
    for (const part of parts) {
      if (typeof part === 'string') flow.addText(part);
      else addMath(part, reader);
    }
  } else if (flags & TextFlag.LineFeed && preservesLineBreaks(node)) {
    text.split('\n').forEach((line, index) => {
      if (index > 0) flow.addLineBreak();
      flow.addText(line);
    });
  } else if (flags & TextFlag.Special) flow.addText(text);
  else flow.addWords(text, (flags & TextFlag.IrregularSpace) !== 0);
}

/** Posts and product descriptions are often plain text in an element styled to preserve line breaks. */
function preservesLineBreaks({ parent }: Text): boolean {
  if (!parent?.hasAttributes()) return false;
  const style = parent.attribute('style');
  return (
    (style !== undefined && /white-space: ?pre/.test(style)) ||
    hasSubstring(parent.className, 'whitespace-pre')
  );
}
