import type { ApiParams, ExportFormat } from '../../../../schemas/types.generated.ts'
import { Refusal } from '../../domain/refusal.ts'
import type { Handlers, Services } from './index.ts'

export { verifyBundle } from '../../engine/export/exports.ts'

const EXTENSIONS: Record<ExportFormat, string> = { json: 'json', html: 'html', csv: 'csv', hacp: 'hacp.json' }

type ExportHandlers = Pick<Handlers, 'audit.export' | 'bundle.open' | 'bundle.list' | 'bundle.job'>

function suggestedName({ format, jobId, from, to }: ApiParams['audit.export']): string {
  const words = [jobId ?? 'history', from && `from ${from}`, to && `to ${to}`].filter(Boolean)
  return `Who Decides ${words.join(' ')}.${EXTENSIONS[format]}`
}

export function exportHandlers({ engine, files }: Services): ExportHandlers {
  return {
    // It needs no ownership of the data folder, but it writes a file and uses the key, which a watcher may not.
    'audit.export': [
      'export',
      async (params, { by }) => {
        const { jobId, from, to } = params
        if (jobId && (from || to)) throw new Refusal('invalid_input', 'Export one job or a range of dates, not both.')
        if (from && to && from > to) throw new Refusal('invalid_input', 'The last day comes before the first.')
        const path = await files.toWrite(by.channel, params.path, suggestedName(params))
        return path === null ? null : { path, jobs: await engine.exports.write(params, path) }
      },
    ],
    'bundle.open': [
      'read',
      async (params, { by, visitor }) => {
        // A watcher in a browser may be another user of this computer, and must not have the app read files for them.
        if (visitor.state !== 'open' && (by.channel !== 'window' || params.path !== undefined))
          throw new Refusal('locked', 'Sign in to open a bundle here.')
        const path = await files.toRead(by.channel, params.path, 'Open a bundle', ['json'])
        return path === null ? null : engine.exports.openBundle(path)
      },
    ],
    'bundle.list': ['read', (params) => engine.exports.jobsIn(params)],
    'bundle.job': ['read', (params) => engine.exports.jobIn(params)],
  }
}
