// Approves a request, and is killed just before or just after the saved file gets its name.
import files from 'node:fs/promises'
import { syncBuiltinESMExports } from 'node:module'
import { App } from '../../src/main/api/app.ts'

const [requestId = '', digest = '', when] = process.argv.slice(2)
const { link } = files
files.link = async (from, to) => {
  if (when === 'after') await link(from, to)
  process.kill(process.pid, 'SIGKILL')
}
syncBuiltinESMExports()

const app = await App.open({ env: process.env, ownWithin: 0 })
await app.start()
const ask = app.through('cli')
const { job } = await ask('requests.decide', {
  requestId,
  digest,
  response: { verb: 'approve', optionId: '1' },
  undoSeconds: 0,
})
await ask('jobs.follow', { jobId: job.id })
await app.close()
