import type { Command } from 'commander';
import type { DoctorFlags } from '../doctor';
import type { GcFlags } from '../gc';
import { subcommand, withOperationOptions } from './common';

export function upkeepCommands(retac: Command) {
  subcommand(retac, 'gc [places...]', 'free what no run needs in .retac; name other places that have runs of yours')
    .option('--dry-run', 'only say how much')
    .action(async (places: string[], flags: GcFlags) => (await import('../gc')).gc(places, flags));

  withOperationOptions(subcommand(retac, 'doctor', 'check the endpoints, the weights and the optional programs'))
    .option('--model <name>', 'show this model a picture, in one small request')
    .option('--base-url <url>', 'its endpoint (or OPENAI_BASE_URL)')
    .action(async (flags: DoctorFlags) => (await import('../doctor')).doctor(flags));
}
