#!/usr/bin/env node
import { CommanderError } from 'commander'
import { dataFolder } from '../api/data-folder.ts'
import { startLog } from '../api/log/index.ts'
import { refused } from '../api/results.ts'
import { note } from '../domain/incidents.ts'
import { Refusal } from '../domain/refusal.ts'
import { commands } from './commands.ts'
import { print, printable } from './terminal.ts'

startLog(dataFolder(process.env), 'cli')
const program = commands()

// A reader such as `head` may close the pipe before all is written.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

program.parseAsync().catch((thrown: unknown) => {
  if (thrown instanceof CommanderError && thrown.exitCode === 0) return
  process.exitCode = 1
  if (!(thrown instanceof CommanderError)) note({ event: 'failed', where: 'shell', error: thrown })
  const isJson = process.argv.includes('--json')
  const showedHelp = thrown instanceof CommanderError && thrown.code === 'commander.help'
  const usage = showedHelp
    ? 'Name a command.'
    : thrown instanceof CommanderError && thrown.message.replace(/^error: /, '')
  const { error } = refused(usage ? new Refusal('invalid_input', usage) : thrown)
  if (isJson) print(JSON.stringify({ error }))
  else if (!showedHelp) process.stderr.write(`${printable(error.message)}\n`)
})
