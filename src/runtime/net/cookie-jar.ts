import type { CookieJar as Store } from 'tough-cookie';
import type { SetCookie } from './cookie-file.js';

/** Most requests send no cookie, so tough-cookie is loaded only when one might be sent. */
export class CookieJar {
  #pendingCookies: SetCookie[];
  #store?: Promise<Store>;

  constructor(cookies: SetCookie[] = []) {
    this.#pendingCookies = cookies;
  }

  add(url: URL, headers: string[]): void {
    for (const header of headers) this.#pendingCookies.push({ header, url: url.href });
  }

  async getCookieHeader(url: URL): Promise<string> {
    if (!this.#store && this.#pendingCookies.length === 0) return '';
    this.#store ??= import('tough-cookie').then((library) => new library.CookieJar());
    const store = await this.#store;
    for (const cookie of this.#pendingCookies.splice(0)) {
      store.setCookieSync(cookie.header, cookie.url, { ignoreError: true });
    }
    return store.getCookieStringSync(url.href);
  }
}

/** Merges `Cookie` headers. If two contain the same cookie name, the later one takes precedence. */
export function mergeCookies(headers: (string | undefined)[]): string {
  const getCookieName = (pair: string) => pair.split('=', 1)[0];
  let merged: string[] = [];
  for (const header of headers) {
    if (!header) continue;
    const pairs = header.split(';').flatMap((pair) => pair.trim() || []);
    const names = new Set(pairs.map(getCookieName));
    merged = merged.filter((pair) => !names.has(getCookieName(pair))).concat(pairs);
  }
  return merged.join('; ');
}
