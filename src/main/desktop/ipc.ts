import { ipcMain } from 'electron'
import { IPC } from '../../../schemas/api.ts'
import type { Client } from '../api/client.ts'
import { refused } from '../api/results.ts'
import { Refusal } from '../domain/refusal.ts'
import type { MainWindow } from './window.ts'

/** All the IPC there is: calls in, events out. Who is calling is checked here, and what they ask by the api. A call waits for the engine. */
export function connectWindow(client: Promise<Client>, window: MainWindow): void {
  ipcMain.handle(IPC.call, ({ senderFrame }, method: unknown, params: unknown) =>
    window.isOwnPage(senderFrame)
      ? client.then((ready) => ready.call(method, params))
      : refused(new Refusal('forbidden', 'Only the Who Decides window may ask this.')),
  )
  void client.then((ready) => ready.subscribe((event) => window.send(event)))
}
