import { describe, expect, it } from 'vitest';
import { cleanAuthor, cleanAuthors } from './names.js';

describe('cleanAuthors', () => {
  it.each([
    ['By Odile Farrant', ['Odile Farrant']],
    ['Written by: Odile Farrant and Imre Halloway', ['Odile Farrant', 'Imre Halloway']],
    ['Odile Farrant, Imre Halloway, and Jun Oda', ['Odile Farrant', 'Imre Halloway', 'Jun Oda']],
    ['By Odile Farrant, Senior Editor, Tarnwick Courier', ['Odile Farrant']],
    ['Odile Farrant, Home and Garden Editor & Imre Halloway', ['Odile Farrant', 'Imre Halloway']],
    ['By Odile Farrant and Jun Oda, BBC News', ['Odile Farrant', 'Jun Oda']],
    ['Odile Farrant Staff Writer', ['Odile Farrant']],
    ['Odile Farrant, PhD, RD; Imre Halloway, MD', ['Odile Farrant', 'Imre Halloway']],
    ['Imre Halloway, Jr.', ['Imre Halloway, Jr.']],
    ['by Odile Farrant on Tuesday, March 5, 2024 in Tools', ['Odile Farrant']],
    ['Posted on March 5, 2024 by Odile Farrant', ['Odile Farrant']],
    ['5 March 2024 | Odile Farrant', ['Odile Farrant']],
    ['By Odile Farrant | Updated 3 hours ago', ['Odile Farrant']],
    ['Odile Farrant · 5 min read', ['Odile Farrant']],
    ['odile@example.com (Odile Farrant)', ['Odile Farrant']],
    ['Odile Farrant <odile@example.com>', ['Odile Farrant']],
    ['Odile Farrant (@odile) https://example.com/odile', ['Odile Farrant']],
    ['Odile Farrant in Nairobi and Imre Halloway in Lagos', ['Odile Farrant', 'Imre Halloway']],
    ['ODILE FARRANT, IMRE OKAFOR', ['ODILE FARRANT', 'IMRE OKAFOR']],
    ['Sin&eacute;ad O&#39;Hare', ["Sinéad O'Hare"]],
    ['Von Jelka Durr und Moritz von Arx, dpa', ['Jelka Durr', 'Moritz von Arx', 'dpa']],
    ['Par Léa Marchand et Noé Petit', ['Léa Marchand', 'Noé Petit']],
    ['Por Ana Reyes y Luis Mora', ['Ana Reyes', 'Luis Mora']],
    ['José Ortega y Gasset', ['José Ortega y Gasset']],
    ['Автор: Анна Белова', ['Анна Белова']],
    ['作者：李明、王芳', ['李明', '王芳']],
    ['김하늘 기자', ['김하늘']],
    ['Center for Drug Evaluation', ['Center for Drug Evaluation']],
    ['Byron Head', ['Byron Head']],
    ['Odile Farrant, odile farrant', ['Odile Farrant']],
  ])('parses %s', (byline, names) => {
    expect(cleanAuthors(byline)).toEqual(names);
  });

  it.each([
    '',
    'By',
    'admin',
    'https://example.com/odile',
    'odile@example.com',
    '{{ author }}',
    '4711',
    'Jun 2',
  ])('returns no names for "%s"', (byline) => {
    expect(cleanAuthors(byline)).toEqual([]);
  });
});

describe('cleanAuthor', () => {
  it.each([
    ['Farrant, Odile', ['Odile Farrant']],
    ['van Arx, Moritz J.', ['Moritz J. van Arx']],
    ['Odile Farrant, Imre Halloway', ['Odile Farrant', 'Imre Halloway']],
    ['Tarnwick, Inc.', ['Tarnwick, Inc.']],
  ])('parses %s', (field, names) => {
    expect(cleanAuthor(field)).toEqual(names);
  });
});
