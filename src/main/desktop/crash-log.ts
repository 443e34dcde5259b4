import { app } from 'electron'
import { startLog } from '../api/log/index.ts'
import { note } from '../domain/incidents.ts'

/** The log, with the failures that only Electron has. There are no crash dumps: they would hold what was in memory. */
export function startDesktopLog(dataFolder: string): void {
  startLog(dataFolder, 'desktop')
  // Node makes this an uncaught error. Electron only prints it, which a listener stops it doing.
  process.on('unhandledRejection', (error) => {
    note({ event: 'failed', where: 'uncaught', error })
    console.error(error)
  })
  app.on('render-process-gone', (_event, _contents, { reason, exitCode }) =>
    note({ event: 'page_gone', reason, exitCode }),
  )
  app.on('child-process-gone', (_event, { reason, exitCode }) =>
    note({ event: 'chromium_process_gone', reason, exitCode }),
  )
  app.on('web-contents-created', (_event, contents) => {
    contents.on('unresponsive', () => note({ event: 'page_unresponsive' }))
    contents.on('preload-error', (_failure, _file, error) => note({ event: 'failed', where: 'preload', error }))
  })
}
