// How the process begins and ends.
import { accessSync, constants, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { app, dialog } from 'electron'
import { refused } from '../api/results.ts'
import { note } from '../domain/incidents.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'

/**
 * Returns false if an instance already has this data folder; that one gets `second-instance`.
 * Electron keeps its lock in `userData`, so moving that into the folder makes the lock one per folder.
 */
export function claimInstance(dataFolder: string): boolean {
  const userData = join(dataFolder, 'electron')
  try {
    mkdirSync(userData, { recursive: true, mode: 0o700 })
    // A lock that can't be written looks the same as one that another instance holds.
    accessSync(userData, constants.W_OK)
  } catch (error) {
    const message = `Who Decides can't use ${dataFolder} (${messageOf(error)}). Check that the folder is writable.`
    throw new Refusal('storage_failed', message, { cause: error })
  }
  app.setPath('userData', userData)
  return app.requestSingleInstanceLock()
}

/** Quitting, however it is asked for, waits for the engine to come to rest. */
export function runUntilQuit(close: () => Promise<void>): void {
  let closing: Promise<void> | undefined
  app.on('will-quit', (event) => {
    event.preventDefault()
    closing ??= close().then(
      () => app.exit(0),
      (error: unknown) => {
        note({ event: 'failed', where: 'shell', error })
        console.error(refused(error).error.message)
        app.exit(1)
      },
    )
  })
  // Electron's own handlers die at a second signal, and one Ctrl+C under npm arrives more than once.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => app.quit())
}

export async function refuseToStart(error: unknown): Promise<void> {
  note({ event: 'failed', where: 'shell', error })
  const { message } = refused(error).error
  console.error(message)
  // The person may put it right and launch again before they dismiss the dialog.
  app.releaseSingleInstanceLock()
  await app.whenReady()
  await dialog.showMessageBox({ type: 'error', title: app.name, message: "Who Decides can't start.", detail: message })
  app.exit(1)
}
