import { expect, test } from 'vitest';
import { extract } from '../extract/extract.js';

test.each(['<p>Hello', '<title>502 Bad Gateway</title><h1>502 Bad Gateway</h1><hr>nginx'])(
  '%j is no listing',
  (html) => {
    expect(extract(html).pageType).not.toMatch(/listing|collection/);
  },
);
