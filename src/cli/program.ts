// Names and help only. Each command loads its code when it is called, which keeps `--help` and `show` quick.
import { Command } from 'commander';
import { version } from '../../package.json';
import { blameCommands } from './commands/blame';
import { evaluatingCommands } from './commands/evaluating';
import { exchangeCommands } from './commands/exchange';
import { labelCommands } from './commands/labels';
import { operationCommands } from './commands/operations';
import { reportCommands } from './commands/reports';
import { runCommands } from './commands/runs';
import { upkeepCommands } from './commands/upkeep';

export function program() {
  const retac = new Command('retac')
    .description('Run and debug spatial-reasoning agents.')
    .version(version)
    .showHelpAfterError('Add --help for the usage.')
    .exitOverride();
  runCommands(retac);
  operationCommands(retac);
  evaluatingCommands(retac);
  reportCommands(retac);
  labelCommands(retac);
  blameCommands(retac);
  exchangeCommands(retac);
  upkeepCommands(retac);
  return retac;
}
