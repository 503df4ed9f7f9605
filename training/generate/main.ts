import { resolve } from 'node:path';
import { Command } from 'commander';
import { readCorpus, writeSet } from '../corpus.js';
import { renderEnginePages } from './engines/index.js';
import { labelGeneratorPages } from './generators.js';
import { synthesizePages } from './synthetic.js';

const { corpus, output } = new Command('npm run generate --')
  .description('Build the generated training sets. docs/model.md lists the Debian packages that it needs.')
  .requiredOption('--corpus <dir>', 'the labelled pages; see docs/model.md')
  .requiredOption('--output <dir>', 'the output directory, outside the repository')
  .parse()
  .opts<{ corpus: string; output: string }>();

const pages = readCorpus(corpus);
const packagesDirectory = resolve(output, 'packages');
console.log('generators:', writeSet(output, 'generators', labelGeneratorPages(packagesDirectory)));
console.log('engines:', writeSet(output, 'engines', await renderEnginePages(pages, packagesDirectory)));
console.log('synthetic:', writeSet(output, 'synthetic', synthesizePages(pages)));
