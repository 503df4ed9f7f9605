import type { Command } from 'commander';

const loadActions = () => import('./actions.js');

const CONFIG_DESCRIPTION = 'a JSON, JavaScript or TypeScript file with a "filters" section';

export function addFiltersCommand(program: Command): void {
  const filters = program
    .command('filters')
    .description('list the available filters, or test custom filters');
  filters
    .command('list', { isDefault: true })
    .description('list the filters with their options')
    .argument('[names...]', 'list only these filters')
    .option('--config <file>', CONFIG_DESCRIPTION)
    .option('--json', 'print them as JSON, with the options as JSON Schema')
    .action(async (names, flags) => (await loadActions()).printFilters(names, flags));
  filters
    .command('test')
    .description('run each NAME-CASE.test through the filter NAME, and compare with NAME-CASE.expected')
    .argument('[directories...]', "directories of filters and fixtures (default: the config's)")
    .option('--config <file>', CONFIG_DESCRIPTION)
    .action(async (directories, flags) => (await loadActions()).runFilterTests(directories, flags));
}
