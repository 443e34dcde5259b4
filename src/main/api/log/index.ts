import type { ChildProcess } from 'node:child_process'
import { subscribe } from 'node:diagnostics_channel'
import { errorMonitor, type EventEmitter } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import manifest from '../../../../package.json' with { type: 'json' }
import { type Incident, note, onIncident } from '../../domain/incidents.ts'
import { errorFacts } from './error-facts.ts'
import { appendToLog } from './log-files.ts'

/** The console is the command line's `console` command, and writes as that. */
type Shell = 'desktop' | 'cli'

function lineFor(shell: Shell, incident: Incident): string {
  const head = { time: new Date().toISOString(), version: manifest.version, shell, pid: process.pid }
  return JSON.stringify({ ...head, ...incident, ...('error' in incident && { error: errorFacts(incident.error) }) })
}

function noteErrorsOf(source: EventEmitter, where: 'worker' | 'child_process'): void {
  source.on(errorMonitor, (error: unknown) => note({ event: 'failed', where, error }))
}

/** These only look on: what would have ended the process, or been caught elsewhere, still does and is. */
function watchProcess(): void {
  process.on('uncaughtExceptionMonitor', (error) => note({ event: 'failed', where: 'uncaught', error }))
  process.on('worker', (worker) => noteErrorsOf(worker, 'worker'))
  subscribe('child_process', (message) => {
    const child = (message as { process: ChildProcess }).process
    noteErrorsOf(child, 'child_process')
    child.on('exit', (exitCode, signal) => {
      if (exitCode !== 0 && !child.killed) note({ event: 'child_process_ended', exitCode, signal })
    })
  })
}

/** A shell calls this once, first. */
export function startLog(dataFolder: string, shell: Shell): void {
  onIncident((incident) => {
    try {
      // A folder that was named by mistake is left as it was.
      if (existsSync(join(dataFolder, 'who-decides.db'))) appendToLog(dataFolder, lineFor(shell, incident))
    } catch {
      // A full disk or a read-only folder: the line is lost, and the app goes on.
    }
  })
  watchProcess()
}
