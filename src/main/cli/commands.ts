import { Command } from 'commander'
import manifest from '../../../package.json' with { type: 'json' }
import { addAccountCommands } from './account-commands.ts'
import { addDataCommands } from './data-commands.ts'
import { addDiagnosticsCommand } from './diagnostics-command.ts'
import { addExportCommands } from './export-commands.ts'
import { addJobCommands } from './job-commands.ts'
import { addPasscodeCommands } from './passcode-commands.ts'
import { addRoutineCommands } from './routine-commands.ts'
import { addSearchCommand } from './search-command.ts'
import { type Output, print } from './terminal.ts'

export function commands(): Command {
  const program = new Command('who-decides')
    .description(manifest.description)
    .version(manifest.version)
    .option('--json', 'print JSON, for scripts')
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .configureHelp({ showGlobalOptions: true })

  const output: Output = (value, text) => print(program.opts().json ? JSON.stringify(value) : text())

  addJobCommands(program, output)
  addRoutineCommands(program, output)
  addSearchCommand(program, output)
  addExportCommands(program, output)
  addDataCommands(program, output)
  addAccountCommands(program, output)
  addPasscodeCommands(program, output)
  addDiagnosticsCommand(program, output)

  program
    .command('console')
    .description('serve the app to a browser on this machine, at the port in WD_PORT (default 3100)')
    .option('--link', 'print a new sign-in link for the console that is running')
    .action(async ({ link }: { link?: boolean }) => {
      const { printFreshLink, runConsole } = await import('./console-command.ts')
      await (link ? printFreshLink(output) : runConsole(output))
    })

  return program
}
