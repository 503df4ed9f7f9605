import { expect, test } from 'vitest';
import { renderAsMarkdown } from '../../../test/render.js';
import { parseHtml } from '../html/parse.js';
import { findElement } from '../html/walk.js';
import { resolveImageSource } from './images.js';

const BLANK = 'data:image/gif;base64,R0lGOD';

test.each([
  ['a lazy attribute', `<img src="${BLANK}" data-src="/real.jpg">`],
  ['a lazy attribute beside a flag', '<img src="/blur.jpg" data-lazy="true" data-echo="/real.jpg">'],
  ['an unknown attribute without a dash', '<img src="/static/none.gif" file="/real.jpg">'],
  [
    'a zero size that CSS overrides',
    '<img src="/real.jpg" width="0" height="0" style="width:100%;height:auto">',
  ],
  ['a lazy srcset', `<img srcset="${BLANK}" data-srcset="/s.jpg 1x, /real.jpg 2x">`],
  ['the widest candidate', '<img src="/s.jpg" srcset="/m.jpg 600w,/real.jpg 1200w,\n/s.jpg 300w">'],
  ['a candidate with no size', '<img srcset="/s.jpg, /real.jpg 1.5x">'],
  ['a picture', `<picture><source srcset="/real.jpg" type="image/webp"><img src="${BLANK}"></picture>`],
  [
    'a picture for wide screens',
    '<picture><source media="(max-width: 9em)" srcset="/s.jpg"><source srcset="/real.jpg"><img src="/s.jpg"></picture>',
  ],
  [
    'a picture’s portable fallback',
    '<picture><source srcset="/a.avif" type="image/avif"><img src="/real.jpg"></picture>',
  ],
  ['a noscript fallback after it', '<img src="/tiny.jpg"> <noscript><img src="/real.jpg"></noscript>'],
  ['a noscript fallback before it', '<noscript><img src="/real.jpg"></noscript><img data-src="/real.jpg">'],
  [
    'a noscript fallback next to its wrapper',
    '<div><img src="/blur.jpg" alt=""></div><noscript><img src="/real.jpg"></noscript>',
  ],
  ['a noscript fallback alone', '<div class="lazy"></div><noscript><img src="/real.jpg"></noscript>'],
  [
    'an image beside a tracker',
    '<img src="/real.jpg"><noscript><img src="/t" width="1" height="1"></noscript>',
  ],
  ['a size set by the style sheet', '<img width="0" height="0" srcset="/real.jpg 640w">'],
  ['a URL template', '<img data-src="/{width}.jpg" src="/real.jpg">'],
  ['AMP', '<amp-img src="/real.jpg"><noscript><img src="/real.jpg"></noscript></amp-img>'],
  ['a zoom button', '<button aria-label="Zoom"><img src="/real.jpg"></button>'],
])('resolves the image URL for %s', (_, html) => {
  expect(renderAsMarkdown(html)).toBe('![](https://example.com/real.jpg)');
});

test('a srcset URL may contain commas, and the declared size is returned', () => {
  const image = findElement(
    parseHtml('<img width="640" height="50%" srcset="/w_1,c_f/a.jpg 1w, /w_2,c_f/a.jpg 2w">'),
    ({ tag }) => tag === 'img',
  );
  expect(resolveImageSource(image, 'https://example.com/')).toEqual({
    url: 'https://example.com/w_2,c_f/a.jpg',
    width: 640,
  });
});

test.each([
  '<img src="/t.gif" width="1" height="1">',
  '<img src="/a.png" width="16" height="16">',
  '<img src="/a.png" class="social-icon">',
  '<img src="/img/spacer.gif">',
  '<img src="javascript:f()">',
  '<img alt="Nothing">',
])('%s produces no image', (html) => {
  expect(renderAsMarkdown(html)).toBe('');
});
