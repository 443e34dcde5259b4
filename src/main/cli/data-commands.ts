// Archiving, erasing, backing up and restoring.
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { count } from '../domain/text.ts'
import { confirm } from './confirmation.ts'
import { inSession } from './session.ts'
import type { Output } from './terminal.ts'

export function addDataCommands(program: Command, output: Output): void {
  program
    .command('archive <job>')
    .description('hide an ended job from the lists, and keep it')
    .option('--undo', 'bring it back')
    .action(async (jobId: string, { undo }: { undo?: boolean }) => {
      const view = await inSession('write', (ask) => ask('jobs.archive', { jobId, archived: !undo }))
      output(view, () => (undo ? 'It is back in the lists.' : 'Archived. Find it with: who-decides search --archived'))
    })

  program
    .command('erase <job>')
    .description('erase all that an ended job holds, for good')
    .option('--yes', 'do not ask first')
    .action(async (jobId: string, { yes }: { yes?: boolean }) => {
      const view = await inSession('write', async (ask, { input }) => {
        const { title } = (await ask('jobs.get', { jobId })).job
        if (!yes) await confirm(input, `This erases “${title}” for good.`)
        return ask('jobs.erase', { jobId })
      })
      output(view, () => 'Erased. Only its tombstone is left here. Earlier backups and exports still hold it.')
    })

  program
    .command('backup <file>')
    .description('write a backup of the data folder')
    .action(async (file: string) => {
      const path = resolve(file)
      const made = await inSession('write', (ask) => ask('backup.create', { path }))
      output({ ...made }, () => `Backed up to ${path}`)
    })

  program
    .command('restore <file>')
    .description('replace the history with the one in a backup')
    .option('--yes', 'do not ask first')
    .action(async (file: string, { yes }: { yes?: boolean }) => {
      const path = resolve(file)
      const restored = await inSession('write', async (ask, { input }) => {
        if (!yes)
          await confirm(input, `This replaces all your jobs with those in ${path}, and pauses the unfinished ones.`)
        return ask('backup.restore', { path })
      })
      if (!restored) return
      output(restored, () =>
        [
          `Restored, with ${count(restored.pausedJobs, 'unfinished job')} paused.`,
          `What was there before is kept at ${restored.replacedKeptAt}`,
        ].join('\n'),
      )
    })
}
