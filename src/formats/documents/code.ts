import { decodeHtmlBytes, decodeTextBytes } from '../../core/html/decode.js';
import { createElement } from '../../core/html/tree.js';
import type { Converter } from './converter.js';

/**
 * Source code, JSON and XML have no main content to extract, so the entire text becomes a code block.
 */
export function createCodeConverter(language: string): Converter {
  return {
    convert({ bytes, charset }, body) {
      const text = (language === 'xml' ? decodeHtmlBytes : decodeTextBytes)(bytes, charset).replace(
        /\r\n?/g,
        '\n',
      );
      body.append(
        createElement('pre', {}, [createElement('code', { class: `language-${language}` }, [text])]),
      );
      return {};
    },
  };
}
