import { test } from 'vitest';
import { findChromium } from '../src/runtime/net/browser/launch.js';

/** Declares a test that requires Chromium. Outside CI, it is skipped if Chromium is not installed. */
export const browserTest = test.skipIf(!findChromium() && !process.env.CI);
