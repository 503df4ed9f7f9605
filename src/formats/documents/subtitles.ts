import { decodeHTML } from 'entities/decode';
import { decodeTextBytes } from '../../core/html/decode.js';
import type { Element } from '../../core/html/tree.js';
import { createElement } from '../../core/html/tree.js';
import { normalizeWhitespace } from '../../core/html/walk.js';
import type { DocumentProperties, DocumentSource } from './converter.js';

interface Cue {
  startSeconds: number;
  endSeconds: number;
  lines: string[];
  /** SubStation Alpha names it in a field; WebVTT in a tag of the text. */
  speaker?: string;
}

const TIMING = /^\s*([\d:.,]+)\s*-->\s*([\d:.,]+)/;
/** The fields of a `Dialogue` line, unless a `Format` line declares others. `text` is always the last. */
const DEFAULT_EVENT_FIELDS = 'layer,start,end,style,name,marginl,marginr,marginv,effect,text'.split(',');
const VOICE_TAG = /<v(?:\.[^\s>]*)?\s([^<>]+)>/;
/** The tags of WebVTT and SubRip, and the style overrides of SubStation Alpha. Other angle brackets are text. */
const STYLE_MARKUP = /<\/?(?:[biucv]|font|lang|ruby|rt)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}/gi;
/** Automatic captions time each word, and repeat the previous line in each cue so that it scrolls. */
const WORD_TIMESTAMP = /<\d+:[\d:.]+>/;
const PARAGRAPH_PAUSE_SECONDS = 2;
/** A longer paragraph ends at the next end of a sentence, and at twice this length in any case. */
const PARAGRAPH_LENGTH = 500;

/** Converts WebVTT, SubRip and SubStation Alpha to a transcript. A paragraph ends at a pause or a new speaker. */
export function convert({ bytes, charset }: DocumentSource, body: Element): DocumentProperties {
  const source = decodeTextBytes(bytes, charset);
  const isScrolling = WORD_TIMESTAMP.test(source);
  const paragraphs: { speaker: string | undefined; text: string }[] = [];
  let previous = { line: '', endSeconds: 0 };
  for (const { startSeconds, endSeconds, lines, speaker: cueSpeaker } of readCues(source)) {
    let speaker = cueSpeaker;
    for (const markedLine of lines) {
      speaker = VOICE_TAG.exec(markedLine)?.[1] ?? speaker;
      const line = normalizeWhitespace(decodeHTML(markedLine.replace(STYLE_MARKUP, '')));
      if (!line || (isScrolling && line === previous.line)) continue;
      const last = paragraphs.at(-1);
      const hasPause = startSeconds - previous.endSeconds >= PARAGRAPH_PAUSE_SECONDS;
      if (last && last.speaker === speaker && !hasPause && !isFull(last.text)) last.text += ` ${line}`;
      else paragraphs.push({ speaker, text: line });
      previous = { line, endSeconds };
    }
    previous.endSeconds = endSeconds;
  }
  for (const { speaker, text } of paragraphs)
    body.append(
      createElement('p', {}, speaker ? [createElement('strong', {}, [`${speaker}:`]), ` ${text}`] : [text]),
    );
  return { language: /^Language: *(\S+)/m.exec(source.slice(0, 200))?.[1] };
}

const isFull = (text: string) => text.length > (/[.!?。]/.test(text.slice(-2)) ? 1 : 2) * PARAGRAPH_LENGTH;

function readCues(source: string): Cue[] {
  const cues: Cue[] = [];
  let open: Cue | undefined;
  let eventFields = DEFAULT_EVENT_FIELDS;
  const lines = source.split(/\r\n|[\r\n]/);
  for (const [index, line] of lines.entries()) {
    const [, start, end] = TIMING.exec(line) ?? [];
    if (start) {
      open = { startSeconds: toSeconds(start), endSeconds: toSeconds(end), lines: [] };
      cues.push(open);
    } else if (!open && /^Format:.*\btext\s*$/i.test(line))
      eventFields = line.toLowerCase().split(/\W+/).slice(1).filter(Boolean);
    else if (!open && line.startsWith('Dialogue:')) cues.push(readDialogue(line, eventFields));
    else if (lines[index - 1] === '' && /^(?:NOTE|STYLE|REGION)\b/.test(line)) open = undefined;
    // The line before a timing is the next cue's identifier, if it is a number or follows a blank line.
    else if (!TIMING.test(lines[index + 1] ?? '') || !(lines[index - 1] === '' || /^\d+\s*$/.test(line)))
      open?.lines.push(line);
  }
  return cues;
}

function readDialogue(line: string, fields: readonly string[]): Cue {
  const values = line.slice('Dialogue:'.length).split(',');
  const getValue = (field: string) => values[fields.indexOf(field)]?.trim() ?? '';
  const speaker = getValue('name') || getValue('actor');
  return {
    startSeconds: toSeconds(getValue('start')),
    endSeconds: toSeconds(getValue('end')),
    lines: values
      .slice(fields.length - 1)
      .join(',')
      .split(/\\[Nnh]/),
    ...(speaker && { speaker }),
  };
}

function toSeconds(timestamp: string): number {
  return timestamp.split(':').reduce((seconds, part) => seconds * 60 + Number(part.replace(',', '.')), 0);
}
