import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { ApiParams, ExportFormat } from '../../schemas/types.generated.ts'
import { modelServer, testApp } from './app.ts'
import { ERRANDS, errands } from './errands.ts'
import { tempFolder } from './folder.ts'
import type { Script } from './model/server.ts'

type TestApp = Awaited<ReturnType<typeof testApp>>

export async function exported(t: TestApp, format: ExportFormat, which: Partial<ApiParams['audit.export']> = {}) {
  const path = join(tempFolder(), `export.${format}`)
  const { jobs } = await t.app.through('cli')('audit.export', { format, path, zone: 'UTC', ...which })
  return { path, jobs, text: readFileSync(path, 'utf8') }
}

/** A job of errands at its first stop, planned by a model that follows the script. */
export async function errandJob(script: Script, packet = ERRANDS) {
  const { side, connection } = errands()
  const model = await modelServer(script)
  const t = await testApp({ env: model.env, connections: [connection] })
  return { t, side, model, view: await t.start(packet) }
}
