import { countDaysBetween, findDates, getDateOrder, parseDate, resolveDate } from '../metadata/dates.js';
import type { SchemaEntity } from '../metadata/entity.js';
import { resolveCurrency } from './currencies.js';
import type { SourcedFields, SubjectPage } from './fields.js';
import { compileLabel, findLabelledValue, matchesTitle, withDeclaredText, withSource } from './fields.js';
import { readOffers } from './offers.js';
import { findCurrentPrices } from './prices.js';
import { filterByType } from './schema-org.js';
import type { EventDetails } from './types.js';

export const createEmptyEvent = (): EventDetails => ({
  name: null,
  start: null,
  end: null,
  location: null,
  organizer: null,
  price: null,
  currency: null,
});

export const EVENT_TYPES =
  /^(?:(?!broadcast|publication|delivery|sale)\w*event(?:series)?|festival|hackathon)$/;
const DATE_LABEL = compileLabel(
  'when|dates?|date (?:and|&) time|starts?|wann|datum|termin|quand|cuándo|fecha',
);
const END_LABEL = compileLabel('ends?|ende');
const LOCATION_LABEL = compileLabel('where|venue|location|wo|ort|veranstaltungsort|lieu|où|dónde|lugar');
const ORGANIZER_LABEL = compileLabel('organi[sz]er|organi[sz]ed by|hosted by|veranstalter|organisateur');
const PRICE_LABEL = compileLabel('tickets?|price|cost|admission|eintritt|tarif|precio');
/** Job adverts, reviews and reports have a date and a location too. */
const EVENT_WORD =
  /\b(?:events?|tickets?|rsvp|admission|venue|veranstaltung\w*|eintritt|billets?|événement|evento|entradas)\b/i;
/** An event's details are within this many characters of its title. */
const DETAILS_LENGTH = 2500;

/** Returns the event in the page's title, if the page declares it or labels its date and location. */
export function readEvent(page: SubjectPage): SourcedFields<EventDetails> | undefined {
  const { tree, titleNode, language, baseUrl = '' } = page;
  const declared = filterByType(page.declared, EVENT_TYPES).find(({ entity }) =>
    matchesTitle(page, entity.getText('name')),
  );
  const range = { start: titleNode?.start ?? 0, end: (titleNode?.end ?? 0) + DETAILS_LENGTH };
  const findValue = (label: RegExp) => findLabelledValue(page, label, declared ? undefined : range);
  const dateText = findValue(DATE_LABEL) ?? '';
  const [start, end] = parseDateRange(dateText, language);
  const location = (declared ?? start) ? findValue(LOCATION_LABEL) : undefined;
  if (!declared && !(location && EVENT_WORD.test(`${baseUrl} ${tree.text.slice(range.start, range.end)}`)))
    return undefined;

  // A page with several locations lists events.
  if (!declared && (tree.text.match(LOCATION_LABEL)?.length ?? 0) > 2) return undefined;
  const { entity, syntax = '' } = declared ?? {};
  const readDate = (property: string) => parseDate(entity?.getText(property) ?? '', language);
  const declaredStart = readDate('startDate');
  // The declared time may be in another zone, so it can fall on the next or the previous day.
  const isDeclaredDateShown =
    declaredStart !== undefined && (!start || Math.abs(countDaysBetween(start, declaredStart)) <= 1);
  const offer = declared && readOffers(declared).find(({ amount }) => amount !== undefined);
  const priceText = findValue(PRICE_LABEL);
  const priceOffset = priceText ? tree.text.indexOf(priceText, range.start) : -1;
  const [price] =
    priceText && priceOffset >= 0
      ? findCurrentPrices(tree, { start: priceOffset, end: priceOffset + priceText.length })
      : [];
  return {
    name: withDeclaredText(syntax, entity?.getText('name')) ?? withSource('title', page.title),
    start: isDeclaredDateShown ? withSource(syntax, declaredStart) : withSource('visible label', start),
    end:
      withSource(syntax, isDeclaredDateShown ? readDate('endDate') : undefined) ??
      withSource('visible label', end ?? parseDateRange(findValue(END_LABEL) ?? '', language)[0]),
    location:
      withDeclaredText(syntax, entity && readLocation(entity)) ?? withSource('visible label', location),
    organizer:
      withDeclaredText(syntax, entity?.getNames('organizer')[0]) ??
      withSource('visible label', findValue(ORGANIZER_LABEL)),
    price: withSource(syntax, offer?.amount) ?? withSource('visible label', price?.amount),
    currency: offer
      ? withSource(syntax, offer.currency)
      : withSource('currency sign', price && resolveCurrency(price.sign, page)),
  };
}

/** Returns the dates in `text`. The ends of a range such as "3–5 May 2025" share their month and year. */
function parseDateRange(text: string, language: string | undefined): (string | undefined)[] {
  const expanded = text
    .replace(/(?<![\d:.-])(\d\d?)\.? ?[-–] ?(\d\d?)\.? (\p{L}+\.?,? \d{4})/u, '$1 $3 – $2 $3')
    .replace(/(\p{L}+\.?) (\d\d?) ?[-–] ?(\d\d?),? (\d{4})/u, '$1 $2, $4 – $1 $3, $4')
    .replace(
      /(\p{L}+\.? \d\d?|(?<![\d:])\d\d?\.? \p{L}+) (?:[-–]|to|bis) (\p{L}+\.? \d\d?,?|\d\d?\.? \p{L}+) (\d{4})/u,
      '$1 $3 – $2 $3',
    );
  return findDates(expanded, language).map((date) => resolveDate(date, getDateOrder(language)));
}

const ADDRESS_PROPERTIES = [
  'streetAddress',
  'addressLocality',
  'addressRegion',
  'postalCode',
  'addressCountry',
];

/** Returns the place's name and address as one line, or the URL of an online event. */
function readLocation(event: SchemaEntity): string | undefined {
  const [place] = event.getValues('location');
  if (typeof place !== 'object') return place;
  const [address = place] = place.getValues('address');
  const parts =
    typeof address === 'string'
      ? [address]
      : ADDRESS_PROPERTIES.flatMap((property) => address.getNames(property));
  return [...new Set([place.getText('name'), ...parts])].filter(Boolean).join(', ') || place.getText('url');
}
