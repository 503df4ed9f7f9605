import type { Panel } from '../panel.js';
import { extractPanel } from './extract/panel.js';
import { feedPanel } from './feed/panel.js';
import { fixPanel } from './fix/panel.js';
import { previewPanel } from './preview.js';
import { scrapePanel } from './scrape/panel.js';

/** In navigation order. */
export const PANELS: Panel[] = [extractPanel, feedPanel, previewPanel, scrapePanel, fixPanel];
