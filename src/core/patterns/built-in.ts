import type { PatternTexts } from './directory.js';

const MEDIAWIKI = `
title: //h1[@id='firstHeading']
body: //div[@id='mw-content-text']
strip_id_or_class: mw-editsection
strip_id_or_class: mw-jump-link
strip_id_or_class: mw-cite-backlink
strip_id_or_class: navbox
strip_id_or_class: noprint
strip_id_or_class: printfooter
strip_id_or_class: hatnote
strip_id_or_class: ambox
strip_id_or_class: sistersitebox
strip_id_or_class: shortdescription
strip: //*[@id='toc']
prune: no
autodetect_next_page: no
`;

/** The built-in pattern files. They are strings in a module so that they also load without a file system. */
export const BUILT_IN_PATTERN_TEXTS: PatternTexts = {
  'fingerprint.mediawiki.org.txt': MEDIAWIKI,
};
