import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findDates, parseDate } from './dates.js';

describe('parseDate', () => {
  it.each([
    ['2024-03-05', '2024-03-05'],
    ['2024-03-05T23:40:00-08:00', '2024-03-05T23:40:00-08:00'],
    ['2024-03-31T23:40:00.123-0800', '2024-03-31T23:40:00-08:00'],
    ['2024-03-05T23:40-08:00', '2024-03-05T23:40-08:00'],
    ['2024-03-05 23:40:07 +05:30', '2024-03-05T23:40:07+05:30'],
    ['2024-03-05T23:40:00.0000000Z', '2024-03-05T23:40:00Z'],
    ['2024-03-05 09:15', '2024-03-05T09:15'],
    ['2024/3/5', '2024-03-05'],
    ['20240305', '2024-03-05'],
    ['20240305T234000Z', '2024-03-05T23:40:00Z'],
    ['1709682000', '2024-03-05T23:40:00Z'],
    ['1709682000000', '2024-03-05T23:40:00Z'],
    ['Tue, 05 Mar 2024 23:40:00 GMT', '2024-03-05T23:40:00Z'],
    ['Tue, 05 Mar 2024 23:40:00 -0800', '2024-03-05T23:40:00-08:00'],
    ['Tue, 5 Mar 2024 23:40 -0330', '2024-03-05T23:40-03:30'],
    ['Tue, 05 Mar 24 23:40:00 EST', '2024-03-05T23:40:00-05:00'],
    ['Tue Mar  5 23:40:00 UTC 2024', '2024-03-05T23:40:00Z'],
    ['Tue Mar 05 2024 23:40:00 GMT+0100 (CET)', '2024-03-05T23:40:00+01:00'],
    ['March 5th, 2024 at 11:40 p.m. PST', '2024-03-05T23:40-08:00'],
    ['Sept. 5, 2024, 12:05 AM', '2024-09-05T00:05'],
    ['March 5, 2024 10:00-12:00', '2024-03-05T10:00'],
    ['5 March 2024, 10:00 IST', '2024-03-05T10:00'],
    ['the 5th of March, 2024', '2024-03-05'],
    ['05-Mar-2024', '2024-03-05'],
    ['2024 Mar 5', '2024-03-05'],
    ["Mar 5 '24", '2024-03-05'],
    ['March 2024', '2024-03'],
    ['2024-03', '2024-03'],
    ['2024', '2024'],
  ])('parses %s and preserves its precision and UTC offset', (text, iso) => {
    expect(parseDate(text)).toBe(iso);
  });

  it.each([
    ['Dienstag, 5. März 2024 um 14.05 Uhr', '2024-03-05T14:05'],
    ['05.03.24', '2024-03-05'],
    ['5. 3. 2024', '2024-03-05'],
    ['le 1er février 2024 à 14h52', '2024-02-01T14:52'],
    ['5 de marzo de 2024 a las 9:30', '2024-03-05T09:30'],
    ['5 de março de 2024', '2024-03-05'],
    ['5 marca 2024', '2024-03-05'],
    ['12 марта 2024, 14:05', '2024-03-12T14:05'],
    ['5 Μαρτίου 2024', '2024-03-05'],
    ['5 ŞUBAT 2024', '2024-02-05'],
    ['5 MAYIS 2024', '2024-05-05'],
    ['5. maaliskuuta 2024', '2024-03-05'],
    ['2024. március 5.', '2024-03-05'],
    ['2024 m. kovo 5 d.', '2024-03-05'],
    ['ngày 5 tháng 3 năm 2024', '2024-03-05'],
    ['2024年3月5日 午後3時20分', '2024-03-05T15:20'],
    ['２０２４年３月５日（火） 15:20', '2024-03-05T15:20'],
    ['令和6年3月5日', '2024-03-05'],
    ['民國113年3月5日', '2024-03-05'],
    ['2024년 3월 5일 오후 3:20', '2024-03-05T15:20'],
    ['2024.03.05. 15:20', '2024-03-05T15:20'],
    ['5 มีนาคม 2567', '2024-03-05'],
    ['5 มี.ค. 2567', '2024-03-05'],
    ['٥ مارس ٢٠٢٤', '2024-03-05'],
    ['5 تشرين الأول 2024', '2024-10-05'],
    ['5 במרץ 2024', '2024-03-05'],
    ['५ मार्च २०२४', '2024-03-05'],
  ])('parses %s without a language', (text, iso) => {
    expect(parseDate(text)).toBe(iso);
  });

  it('resolves ambiguous dates by language', () => {
    expect(parseDate('03/04/2024', 'en-US')).toBe('2024-03-04');
    expect(parseDate('03/04/2024', 'en-GB')).toBe('2024-04-03');
    expect(parseDate('03/04/2024', 'fr')).toBe('2024-04-03');
    expect(parseDate('03/04/2024')).toBeUndefined();
    expect(parseDate('25/04/2024', 'en-US')).toBe('2024-04-25');
    expect(parseDate('5 listopada 2024', 'pl')).toBe('2024-11-05');
    expect(parseDate('5. listopada 2024.', 'hr')).toBe('2024-10-05');
  });

  it.each([
    '3 days ago',
    'yesterday',
    'March 5',
    '2023-02-29',
    '2024-13-01',
    '0001-01-01T00:00:00Z',
    '1970-01-01T00:00:00Z',
    'December 31, 1969',
    'version 1.2.10',
    '192.168.10.12',
    '10.10.10.10',
    '10 tips 2024',
    '',
  ])('returns undefined for "%s"', (text) => {
    expect(parseDate(text, 'en')).toBeUndefined();
  });

  it('parses dates formatted by Intl', async () => {
    const locales =
      'en-US en-GB de fr es pt it nl sv pl cs ru uk tr el fi hu ja zh ko ar-EG he hi id vi th'.split(' ');
    const dates = fc.date({ min: new Date('1995-01-01'), max: new Date('2040-01-01'), noInvalidDate: true });
    const property = fc.property(dates, fc.constantFrom(...locales), (date, locale) => {
      const text = date.toLocaleDateString(locale, { dateStyle: 'long', timeZone: 'UTC' });
      expect(parseDate(text, locale), text).toBe(date.toISOString().slice(0, 10));
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

describe('findDates', () => {
  it('returns every date in a line with its offsets', () => {
    const line = 'Published 5 March 2024, 10:00 and updated 2024-04-01.';
    const matches = findDates(line).map(({ start, end }) => line.slice(start, end).trim());
    expect(matches).toEqual(['5 March 2024, 10:00', '2024-04-01']);
  });
});
