import type { Command } from 'commander'
import { dataFolder } from '../api/data-folder.ts'
import { diagnostics } from '../api/log/diagnostics.ts'
import type { Output } from './terminal.ts'

export function addDiagnosticsCommand(program: Command, output: Output): void {
  program
    .command('diagnostics')
    .description('print versions and the end of the log, with nothing personal, for a bug report')
    .action(async () => {
      const text = await diagnostics(dataFolder(process.env))
      output({ text }, () => text)
    })
}
