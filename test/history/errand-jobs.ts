import Sqlite from 'better-sqlite3'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import type { ApiParams, PacketDraft } from '../../schemas/types.generated.ts'
import { builtInConnections } from '../../src/main/connections/registry.ts'
import { modelServer, testApp } from '../support/app.ts'
import { ERRANDS, errands, proposeErrands } from '../support/errands.ts'
import { tempFolder } from '../support/folder.ts'
import { FINISH } from '../support/packets.ts'

/** An app whose model proposes one errand for each job, and finishes once it has been answered. */
export async function historyApp() {
  const { side, connection } = errands()
  const model = await modelServer([FINISH])
  const folder = tempFolder()
  const t = await testApp({
    env: { ...model.env, WD_DATA_DIR: folder },
    connections: [connection, ...builtInConnections(folder, {})],
  })
  const propose = (objective: string, cost = 0, packet: Partial<PacketDraft> = {}) => {
    model.script = [proposeErrands([{ name: 'it', cost }]), FINISH]
    return t.start({ ...ERRANDS, objective, ...packet })
  }
  return Object.assign(t, {
    side,
    model,
    propose,
    complete: async (...job: Parameters<typeof propose>) => t.approve(await propose(...job)),
    reject: async (...job: Parameters<typeof propose>) => t.respond(await propose(...job), { verb: 'reject' }),
    titles: async (params: ApiParams['history.search']) =>
      (await t.ask('history.search', params)).jobs.map(({ title }) => title),
  })
}

/** As someone with the file and a SQLite shell has it. */
export function rawDatabase(folder: string) {
  const db = new Sqlite(join(folder, 'who-decides.db')).unsafeMode()
  onTestFinished(() => void db.close())
  return db
}
