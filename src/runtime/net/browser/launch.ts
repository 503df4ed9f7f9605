import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser } from 'playwright-core';
import { UnhuskError } from '../../../core/errors.js';

const EXECUTABLE_NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'microsoft-edge',
];
/** On macOS and Windows a browser is not on PATH. */
const DEFAULT_INSTALL_PATHS = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];

/**
 * Denies the browser direct network access. Traffic that is not intercepted (WebSockets, WebRTC, preconnects,
 * updates) is sent to a proxy whose host name, like every other, fails to resolve.
 */
const OFFLINE_FLAGS = [
  '--proxy-server=http://offline.invalid',
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-gpu',
];

/** Returns the executable that `pathOrName` specifies, or else the first installed browser. */
export function findChromium(pathOrName = process.env.UNHUSK_BROWSER): string | undefined {
  const directories = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const listPathCandidates = (name: string) => directories.map((directory) => join(directory, name));
  return (
    pathOrName
      ? [pathOrName, ...listPathCandidates(pathOrName)]
      : [...EXECUTABLE_NAMES.flatMap(listPathCandidates), ...DEFAULT_INSTALL_PATHS]
  ).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export async function launchChromium(pathOrName = process.env.UNHUSK_BROWSER): Promise<Browser> {
  const executablePath = findChromium(pathOrName);
  if (!executablePath) {
    const problem = pathOrName ? `There is no browser at ${pathOrName}` : 'No browser was found';
    const advice = 'install Chromium or Chrome (apt install chromium), or give its path in UNHUSK_BROWSER';
    throw new UnhuskError('no_browser', `${problem}: ${advice}`);
  }
  const { chromium } = await import('playwright-core').catch((cause) => {
    const message = 'Rendering requires an optional dependency: npm install playwright-core';
    throw new UnhuskError('no_browser', message, { cause });
  });
  // Chromium cannot sandbox itself as root.
  const chromiumSandbox = process.getuid?.() !== 0 && process.env.UNHUSK_BROWSER_SANDBOX !== 'off';
  try {
    return await chromium.launch({
      executablePath,
      chromiumSandbox,
      args: OFFLINE_FLAGS,
      // The host program handles signals. Chromium exits when that program does.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (cause) {
    const { message } = cause as Error;
    const reason = /sandbox(ing)? failed|usable sandbox/i.test(message)
      ? 'no sandbox is available on this system; set UNHUSK_BROWSER_SANDBOX=off to run without one'
      : message.split('\n')[0];
    throw new UnhuskError('browser_failed', `Cannot start ${executablePath}: ${reason}`, { cause });
  }
}
