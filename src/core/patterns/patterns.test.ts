import { expect, test, vi } from 'vitest';
import { serializeRule } from './directives.js';
import { PatternDirectory, toPatternFiles } from './directory.js';
import { findLinkInFeedItem } from './links.js';
import { Patterns } from './patterns.js';

const createDirectory = (texts) => new PatternDirectory(toPatternFiles(texts));
const serializeRules = (patterns, host, fingerprint?) =>
  patterns.getRules(`https://${host}/x`, fingerprint).list.map(serializeRule);

test.each([
  ['b.com', '//bare'],
  ['WWW.B.com:8080', '//bare'],
  ['b.com.', '//bare'],
  ['a.b.com', '//wild'],
  ['own.b.com', '//own'],
  ['x.a.b.com', undefined],
  ['c.com', '//www'],
  ['www.d.com', undefined],
  ['münchen.example', '//unicode'],
  ['constructor', undefined],
])('host %s selects the body rule %s', (host, expectedBody) => {
  const texts = {
    'b.com.txt': 'body: //bare',
    '.b.com.txt': 'body: //wild',
    'Own.b.com': 'body: //own',
    'www.c.com.txt': 'body: //www',
    '.d.com.txt': 'body: //d',
    'münchen.example.txt': 'body: //unicode',
  };
  const rules = new Patterns({ user: [createDirectory(texts)] }).getRules(`https://${host}/`);
  expect(rules.getFirst('body')?.value).toBe(expectedBody);
});

const standard = createDirectory({
  'a.com': 'body: //standard\nstrip: //x\nprune: yes\nhttp_header(User-Agent): S\nhttp_header(cookie): c=1',
  '.wordpress.com': 'body: //fingerprint',
  global: 'strip: //global',
});

test('lists are merged in order of precedence, and the setting with the highest precedence wins', () => {
  const userDirectory = createDirectory({
    'a.com': 'body: //own\nstrip: //x\nprune: no\nhttp_header(user-agent): O',
  });
  const patterns = new Patterns({ user: [userDirectory], standard: [standard] }).withText('body: //request');
  const rules = patterns.getRules('https://a.com/', 'fingerprint.wordpress.com');
  expect(rules.getAll('body').map(({ value }) => value)).toEqual([
    '//request',
    '//own',
    '//standard',
    '//fingerprint',
  ]);
  expect(rules.getAll('body').map((rule) => rules.isUserRule(rule))).toEqual([true, true, false, false]);
  expect(rules.getAll('strip').map(({ value }) => value)).toEqual(['//x', '//global']);
  expect(rules.getFlag('prune')).toBe(false);
  expect(rules.headers).toEqual({ 'user-agent': 'O', cookie: 'c=1' });
});

test('autodetect_on_failure: no excludes the layers with lower precedence', () => {
  const userDirectory = createDirectory({ 'a.com': 'autodetect_on_failure: no' });
  expect(serializeRules(new Patterns({ user: [userDirectory], standard: [standard] }), 'a.com')).toEqual([
    'autodetect_on_failure: no',
  ]);
});

test('only the first standard directory with a matching pattern is used', () => {
  const patterns = new Patterns({
    standard: [createDirectory({ 'fingerprint.wiki': 'body: //ours' }), standard],
  });
  expect(serializeRules(patterns, 'a.com', 'fingerprint.wiki')).toEqual(['body: //ours', 'strip: //global']);
});

test('only the files that a page needs are read, and only once', () => {
  const read = vi.fn((file) => ({ file, text: 'oops' }));
  const onFault = vi.fn();
  const patterns = new Patterns({
    user: [new PatternDirectory({ list: () => ['a.com.txt', 'b.com.txt'], read }, onFault)],
  });
  serializeRules(patterns, 'a.com');
  serializeRules(patterns, 'www.a.com');
  expect(read.mock.calls).toEqual([['a.com.txt']]);
  expect(onFault).toHaveBeenCalledOnce();
});

test('single_page_link_in_feed applies to the feed item, unless the pattern has a single_page_link', () => {
  const findLink = (text) =>
    findLinkInFeedItem(
      '<a href="/full">More</a>',
      'https://a.com/1',
      new Patterns().withText(text).getRules(undefined),
    );
  expect(findLink('single_page_link_in_feed: //a')).toBe('https://a.com/full');
  expect(findLink('single_page_link_in_feed: //a\nsingle_page_link: //b')).toBeUndefined();
});
