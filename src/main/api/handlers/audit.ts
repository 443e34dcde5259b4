import { assertHasDatabase } from '../../engine/record-keeping.ts'
import { dataFolder } from '../data-folder.ts'
import type { Handlers, Services } from './index.ts'

const EXTENSION = 'wdbackup'

type AuditHandlers = Pick<Handlers, 'audit.verify' | 'jobs.erase' | 'backup.create' | 'backup.restore'>

export function auditHandlers({ engine, files }: Services): AuditHandlers {
  return {
    // A reviewer in watch mode may verify. It is the app that records a break, not the caller.
    'audit.verify': ['read', () => engine.record.verify()],
    'jobs.erase': [
      'write',
      async ({ jobId }, { by }) => {
        await engine.record.erase(jobId, by)
        return engine.view(jobId)
      },
    ],
    'backup.create': [
      'write',
      async (params, { by: { channel } }) => {
        const name = `Who Decides ${new Date().toLocaleDateString('sv')}.${EXTENSION}`
        const path = await files.toWrite(channel, params.path, name)
        if (path === null) return null
        // The window's dialog has asked before replacing a file.
        await engine.record.backUp({ path, overwrite: channel === 'window' })
        return { path }
      },
    ],
    'backup.restore': [
      'write',
      async (params, { by }) => {
        const path = await files.toRead(by.channel, params.path, 'Restore a backup', [EXTENSION])
        return path === null ? null : engine.record.restore(path, by)
      },
    ],
  }
}

/** To be called before the app is opened for a verification. */
export function assertHasRecord(env: NodeJS.ProcessEnv): void {
  assertHasDatabase(dataFolder(env))
}
