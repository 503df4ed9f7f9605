/** The text between a date and its time: punctuation and up to two short words, such as "a las". */
const DATE_TIME_SEPARATOR = String.raw`(?:T|[\s,.|·•@/–—-]{0,4}(?:\([^()]{1,4}\) ?)?(?:[^\s\d]{1,5} ){0,2}?)`;
const CLOCK = String.raw`(?<before>[上下]午|午[前後]|오[전후])? ?(?<hour>\d\d?)(?:[:h時时시] ?|\.(?=\d\d(?: ?Uhr| ?[ap]m|$)))(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,]\d{1,9})?)?(?!\d)[分분]?`;
const MERIDIEM = String.raw`(?: ?(?<half>[ap])\.?m\b\.?| ?Uhr| ?hs?\b)?`;
/**
 * "10:00-12:00" is a range, so a minus starts an offset only after a zone name or in a machine-written
 * format.
 */
const OFFSET = String.raw`(?: ?(?:GMT|UTC) ?|(?<=:\d\d:\d\d(?:[.,]\d{1,9})?|T\d\d:\d\d) ?| ?(?=\+|-\d{4}))(?<sign>[+−-])(?<hours>[01]?\d)(?::?(?<minutes>00|30|45))?(?![\d:])`;
const ZONE = String.raw`(?:${OFFSET}| ?\(?(?<zone>[A-Z]{1,4})\b\)?)?`;
const TIME = new RegExp(DATE_TIME_SEPARATOR + CLOCK + MERIDIEM + ZONE, 'iy');

/** Only unambiguous abbreviations: IST and CST each have three meanings. */
const ZONE_OFFSETS = new Map(
  Object.entries({
    Z: 'Z',
    UT: 'Z',
    UTC: 'Z',
    GMT: 'Z',
    BST: '+01:00',
    CET: '+01:00',
    MEZ: '+01:00',
    CEST: '+02:00',
    MESZ: '+02:00',
    EET: '+02:00',
    EEST: '+03:00',
    MSK: '+03:00',
    WIB: '+07:00',
    JST: '+09:00',
    KST: '+09:00',
    AEST: '+10:00',
    AEDT: '+11:00',
    EDT: '-04:00',
    EST: '-05:00',
    CDT: '-05:00',
    MDT: '-06:00',
    MST: '-07:00',
    PDT: '-07:00',
    PST: '-08:00',
  }),
);

/**
 * Parses the time of day at offset `start`, where a date ends, into an ISO 8601 suffix such as
 * `T23:40-08:00`.
 */
export function parseTimeAt(text: string, start: number): { iso: string; end: number } | undefined {
  TIME.lastIndex = start;
  const parts = TIME.exec(text)?.groups;
  if (!parts) return undefined;
  const { before, minute, second, half = before, sign, hours, minutes = '00', zone } = parts;
  let hour = Number(parts.hour);
  if (half && hour <= 12) hour = (hour % 12) + (/[p下後후]/i.test(half) ? 12 : 0);
  if (hour > 23 || Number(minute) > 59 || Number(second) > 59) return undefined;
  const offset = sign
    ? `${sign === '+' ? '+' : '-'}${toTwoDigits(hours)}:${minutes}`
    : ZONE_OFFSETS.get(zone?.toUpperCase());
  // A word that is not a time zone belongs to the following text.
  const end = TIME.lastIndex - (zone && !offset && zone !== zone.toUpperCase() ? zone.length : 0);
  return { iso: `T${toTwoDigits(hour)}:${minute}${second ? `:${second}` : ''}${offset ?? ''}`, end };
}

export function toTwoDigits(value: number | string): string {
  return String(value).padStart(2, '0');
}
