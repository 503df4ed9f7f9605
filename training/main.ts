import { writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { createContentExample, trainContentModel } from './content.js';
import { GENERATED_SET_NAMES, readCorpus, readSets } from './corpus.js';
import { trainMetadataModel } from './metadata.js';
import { createPageTypeExamples, trainPageTypeModel } from './page-type.js';

const { corpus, generated } = new Command('npm run train --')
  .description('Rebuild the committed models.')
  .requiredOption('--corpus <dir>', 'the labelled pages; see docs/model.md')
  .requiredOption('--generated <dir>', 'the output directory of `npm run generate`')
  .parse()
  .opts<{ corpus: string; generated: string }>();

function writeModel(path: string, model: unknown): void {
  const json = `${JSON.stringify(model)}\n`;
  writeFileSync(path, json);
  console.log(`${path}: ${Math.round(json.length / 1000)} KB after ${Math.round(process.uptime())} s`);
}

const pages = readCorpus(corpus);
writeModel('src/core/metadata/model.json', trainMetadataModel(pages));
writeModel('src/core/structured/model.json', trainPageTypeModel(createPageTypeExamples(pages)));
const contentPages = [...pages, ...readSets(generated, GENERATED_SET_NAMES)];
writeModel('src/core/content/model.json', trainContentModel(contentPages.map(createContentExample)));
