// Electron started directly, with nothing attached but the probe: a debugger would slow it and add to its memory.
import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { build, electronPath, environment, owning, ROOT } from './built.ts'

export interface Subject {
  app: string
  /** What is on the page once it can be used. */
  usable: string
  /** Run in the page after that. */
  script?: string
}

export const EMPTY: Subject = { app: join(import.meta.dirname, 'empty-app/main.cjs'), usable: 'p' }
export const INBOX: Subject = { app: ROOT, usable: '.job-row' }

const PATIENCE = 120_000

interface Launch extends AsyncDisposable {
  pid: number
  nextReport: <Report>() => Promise<Report>
}

export function prepareElectron(): void {
  electronPath()
  build()
}

export function launch({ app, ...probe }: Subject, folder: string, isIdle = false): Launch {
  const child = spawn(electronPath(), ['-r', join(import.meta.dirname, 'probe.cjs'), app], {
    env: environment(folder, { BENCH_PROBE: JSON.stringify({ ...probe, isIdle }) }),
    timeout: PATIENCE,
  })
  let errors = ''
  child.stderr.on('data', (chunk) => (errors += chunk))
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  return {
    ...owning(child),
    pid: child.pid!,
    async nextReport() {
      for (let line = await lines.next(); !line.done; line = await lines.next())
        if (line.value.startsWith('probe ')) return JSON.parse(line.value.slice('probe '.length))
      throw new Error(`Electron ended before it reported.\n${errors}`)
    },
  }
}
