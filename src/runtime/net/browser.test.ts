import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { browserTest as test } from '../../../test/chromium.js';
import { createRedirect, type MockSite, serveSite, startSite } from '../../../test/site.js';
import { Browser } from './browser.js';
import { HttpClient } from './client.js';

let site: MockSite;
let otherSite: MockSite;
let client: HttpClient;
let browser: Browser;

beforeAll(async () => {
  [site, otherSite] = await Promise.all([startSite(), startSite({ '*': 'private' })]);
  client = new HttpClient({
    allow: [site.host, otherSite.host, `localhost:${otherSite.port}`],
    login: 'ann:secret',
    credentialOrigins: [site.origin],
    keepCookies: true,
  });
  browser = new Browser(client);
});

afterAll(async () => {
  await browser.close();
  client.close();
  await Promise.all([site.close(), otherSite.close()]);
});

const createScriptRoute = (body) => ({ headers: { 'content-type': 'text/javascript' }, body });
const WAIT_FOR_RESULT = { actions: [{ type: 'waitFor', selector: 'css=#done', timeout: 40_000 }] };
/** Returns a page that runs `code` and writes its result into `#done`. */
const createScriptPage = (code) =>
  `<body><script>(async () => { ${code} })().catch(String).then((text) =>
    document.body.append(Object.assign(document.createElement('p'), { id: 'done', textContent: text })))</script>`;
const readScriptResult = ({ html }) => /<p id="done">(.*)<\/p>/.exec(html)?.[1];

async function renderPage(page, options = {}, renderer = browser) {
  site.requests.length = 0;
  site.routes['/'] = page;
  return renderer.render(await client.fetch(site.url()), options);
}

test("fetches the page once, and its scripts and data with the client's login and cookies", async () => {
  site.routes['/old.js'] = createRedirect('/lib/main.js');
  site.routes['/lib/main.js'] = createScriptRoute('export { word } from "./word.js"');
  site.routes['/lib/word.js'] = createScriptRoute('export const word = "é"');
  site.routes['/echo'] = ({ body, headers }) => `${body} ${headers.authorization} ${headers.cookie}`;
  const body = createScriptPage(`const { word } = await import('/old.js');
    document.cookie = 'own=' + document.cookie.length;
    return (await fetch('/echo', { method: 'POST', body: word })).text()`);
  const rendered = await renderPage({ headers: { 'set-cookie': 'id=1' }, body }, WAIT_FOR_RESULT);
  expect(readScriptResult(rendered)).toBe(`é Basic ${btoa('ann:secret')} id=1; own=4`);
  expect(site.requests.filter(({ path }) => path === '/')).toHaveLength(1);
  expect(new Set(site.requests.map(({ headers }) => headers['user-agent'])).size).toBe(1);
});

test('a page can read another origin only if CORS allows it', async () => {
  site.routes['/bounce'] = createRedirect(otherSite.url());
  otherSite.routes['/open'] = {
    headers: { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*' },
    body: 'open',
  };
  const page =
    createScriptPage(`const read = (url, init) => fetch(url, init).then((response) => response.text(), () => 'refused');
    return [await read('${otherSite.url()}'), await read('/bounce'), await read('${otherSite.url('/open')}', { headers: { 'x-a': '1' } })]`);
  expect(readScriptResult(await renderPage(page, WAIT_FOR_RESULT))).toBe('refused,refused,open');
  expect(otherSite.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
});

test("another site's page cannot use the login or cookies", async () => {
  site.routes['/account'] = ({ headers }) => ({
    headers: { 'access-control-allow-origin': '*', 'set-cookie': 'id=1' },
    body: `${headers.authorization} ${headers.cookie}`,
  });
  await client.fetch(site.url('/account'));
  otherSite.routes['/thief'] =
    createScriptPage(`await fetch('${site.url('/account')}', { method: 'POST', mode: 'no-cors', referrerPolicy: 'no-referrer' });
    return (await fetch('${site.url('/account')}')).text()`);
  site.requests.length = 0;
  const crossSitePage = await client.fetch(`http://localhost:${otherSite.port}/thief`);
  expect(readScriptResult(await browser.render(crossSitePage, WAIT_FOR_RESULT))).toBe('undefined undefined');
  expect(site.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
});

test('no request from a page reaches a disallowed address', async () => {
  const connections = [];
  const tcp = createServer((socket) => connections.push('tcp') && socket.destroy()).listen(0, '127.0.0.1');
  const udp = createSocket('udp4', () => connections.push('udp')).bind(0, '127.0.0.1');
  await Promise.all([once(tcp, 'listening'), once(udp, 'listening')]);
  onTestFinished(() => void [tcp.close(), udp.close()]);
  const [host, udpHost] = [tcp, udp].map((server) => `127.0.0.1:${server.address().port}`);
  const url = `http://${host}/`;
  site.routes['/away'] = createRedirect(url);
  site.routes['/worker.js'] = createScriptRoute(
    `fetch('${url}'); new WebSocket('ws://${host}'); fetch('/from-worker')`,
  );
  const links = ['preconnect', 'prefetch', 'stylesheet', 'modulepreload'].map(
    (rel) => `<link rel=${rel} href=${url}>`,
  );
  const page = `${links.join('')}<script src=/away></script><iframe src=${url}></iframe><img src=${url}>
    <script type=speculationrules>{ "prefetch": [{ "urls": ["${url}"] }], "prerender": [{ "urls": ["/away"] }] }</script>
    ${createScriptPage(`new WebSocket('ws://${host}'); new EventSource('${url}'); navigator.sendBeacon('${url}'); open('${url}');
      new Worker('/worker.js'); new SharedWorker('/worker.js'); navigator.serviceWorker.register('/worker.js');
      new WebTransport('https://${udpHost}');
      const peer = new RTCPeerConnection({ iceServers: [
        { urls: ['stun:${udpHost}', 'turn:${host}?transport=tcp'], username: 'a', credential: 'b' }] });
      peer.createDataChannel('a');
      await peer.setLocalDescription();
      await new Promise((resolve) => setTimeout(resolve, 1500));
      return fetch('${url}', { mode: 'no-cors' })`)}`;
  expect(readScriptResult(await renderPage(page, WAIT_FOR_RESULT))).toBe('TypeError: Failed to fetch');
  expect(connections).toEqual([]);
  expect(site.requests.map(({ path }) => path)).toContain('/from-worker');
});

test('types, hovers and follows the navigation from a click; an optional action may fail', async () => {
  site.routes['/results'] = ({ path }) => `<h1 onmouseover="this.textContent = '${path}'">Hover</h1>`;
  const actions = [
    { type: 'click', selector: 'css=#consent', optional: true, timeout: 50 },
    { type: 'type', selector: 'css=input', text: 'tea' },
    { type: 'click', selector: 'xpath=//button' },
    { type: 'hover', selector: 'css=h1' },
    { type: 'wait', ms: 1 },
  ];
  const form = '<button hidden></button><form action=/results><input name=q><button>Go</button></form>';
  const { url, html } = await renderPage(form, { actions });
  expect(url).toBe(site.url('/results?q=tea'));
  expect(html).toContain('>/results?q=tea</h1>');
  await expect(renderPage(form, { actions: [{ ...actions[0], optional: false }] })).rejects.toThrow(
    'Action 1 (click #consent) failed',
  );
});

test('marks elements hidden by computed styles, and serialises shadow roots', async () => {
  site.routes['/site.css'] = {
    headers: { 'content-type': 'text/css' },
    body: 'main > p { display: none } b { visibility: hidden }',
  };
  const page = `<html lang=de><link rel=stylesheet href=/site.css><main><p>1</p><b>2</b><div>3</div></main>
    <script>document.querySelector('div').attachShadow({ mode: 'open' }).innerHTML = '<i>4</i>'</script>`;
  const { html } = await renderPage(page, { markHidden: true });
  expect(html).toMatch(/^<html lang="de">/);
  expect(html).toContain(
    '<p hidden="">1</p><b hidden="">2</b><div><template shadowrootmode="open"><i>4</i></template>3',
  );
});

test('a page that never yields times out, and the next page renders', async () => {
  const shortTimeoutBrowser = new Browser(client, { timeout: 1 });
  onTestFinished(() => shortTimeoutBrowser.close());
  await expect(renderPage('<script>for (;;);</script>', {}, shortTimeoutBrowser)).rejects.toMatchObject({
    code: 'timeout',
  });
  expect(
    readScriptResult(
      await renderPage(createScriptPage('return 1 + 1'), WAIT_FOR_RESULT, shortTimeoutBrowser),
    ),
  ).toBe('2');
});

test('a page that navigates to a disallowed address fails', async () => {
  const disallowedSite = await serveSite({ '*': 'private' });
  await expect(renderPage(`<script>location = '${disallowedSite.url()}'</script>`)).rejects.toThrow(
    'could not be fetched',
  );
  expect(disallowedSite.requests).toEqual([]);
});

test('a failed browser launch is retried for the next page', async () => {
  const separateBrowser = new Browser(client);
  onTestFinished(() => separateBrowser.close());
  vi.stubEnv('UNHUSK_BROWSER', 'no-such-browser');
  await expect(renderPage('<p>Tides', {}, separateBrowser).finally(vi.unstubAllEnvs)).rejects.toMatchObject({
    code: 'no_browser',
  });
  expect((await renderPage('<p>Tides', {}, separateBrowser)).html).toContain('Tides');
});

test('follows a Location with non-ASCII bytes as the client does', async () => {
  site.routes['/moved'] = createRedirect(Buffer.from('/café').toString('latin1'));
  site.routes['/caf%C3%A9'] = 'Found';
  const page = createScriptPage(`return (await fetch('/moved')).text()`);
  expect(readScriptResult(await renderPage(page, WAIT_FOR_RESULT))).toBe('Found');
});
