import { Parser } from 'htmlparser2';

export interface XmlHandler {
  /** Called at the name of a start tag, before its attributes. `XmlReader.path` already ends in `name`. */
  onElementStart?(name: string): void;
  onAttribute?(name: string, value: string): void;
  /** Called at the `>` of a start tag. Slower than `onAttribute`, since it allocates `attributes` per element. */
  onStartTagEnd?(name: string, attributes: Record<string, string>): void;
  /** One text node may arrive in several calls. */
  onText(text: string): void;
  /** `isImplied` is true if the element has no end tag. `XmlReader.path` now ends in the parent's name. */
  onElementEnd(name: string, isImplied: boolean): void;
}

export interface DepthLimit {
  maxDepth: number;
  createError(): Error;
}

export const getLocalName = (name: string) => name.slice(name.indexOf(':') + 1);

/** The streaming XML reader. It tolerates malformed input, and never expands or fetches a DTD's entities. */
export class XmlReader {
  readonly #parser: Parser;
  readonly #path: string[] = [];

  /** A handler that builds a tree must pass `depthLimit`, because code that walks the tree recurses. */
  constructor(handler: XmlHandler, depthLimit?: DepthLimit) {
    const path = this.#path;
    this.#parser = new Parser(
      {
        onopentagname(name) {
          path.push(name);
          if (depthLimit && path.length > depthLimit.maxDepth) throw depthLimit.createError();
          handler.onElementStart?.(name);
        },
        onattribute: handler.onAttribute,
        onopentag: handler.onStartTagEnd,
        ontext: handler.onText,
        onclosetag(name, isImplied) {
          path.pop();
          handler.onElementEnd(name, isImplied);
        },
      },
      { xmlMode: true },
    );
  }

  /** The qualified names of the open elements, from the root down. */
  get path(): readonly string[] {
    return this.#path;
  }

  /** The offset in the input of the last character of the current token. */
  get endOffset(): number {
    return this.#parser.endIndex;
  }

  write(chunk: string): void {
    this.#parser.write(chunk);
  }

  /** Reads `lastChunk`, then ends every element that is still open. */
  end(lastChunk: string): void {
    this.#parser.end(lastChunk);
  }
}
