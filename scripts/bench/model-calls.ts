// Model calls and input tokens for the practice job and the mail booking, with a scripted model behind the real client.
import { setTimeout as sleep } from 'node:timers/promises'
import { countTokens } from 'gpt-tokenizer'
import type { JobView } from '../../schemas/views.ts'
import { App } from '../../src/main/api/app.ts'
import { startGarages } from '../../test/support/garages.ts'
import { type ModelCall, startModelServer } from '../../test/support/model/server.ts'
import { GOOD_RUN } from '../../test/support/packets.ts'
import { practiceLoop } from '../practice-loop.ts'
import { amount, type Figure, type Row, type Setting } from './figures.ts'

function counted(what: string, calls: ModelCall[], goal?: number): Figure {
  const tokens = calls.reduce((sum, { raw }) => sum + countTokens(JSON.stringify([raw.tools, raw.messages])), 0)
  return { what, value: calls.length, unit: '', goal, detail: `${amount(tokens)} input tokens` }
}

function assertCompleted({ job }: JobView): void {
  if (job.state !== 'completed') throw new Error(`The job ended ${job.state}: ${job.headline}`)
}

async function practice(): Promise<Figure[]> {
  const model = await startModelServer('openai-compatible', GOOD_RUN)
  let beforeDecision = 0
  const { view } = await practiceLoop(model.env, ({ kind }) => {
    if (kind === 'request') beforeDecision = model.calls.length
  }).finally(() => model.close())
  assertCompleted(view)
  return [
    counted('Practice job, to the request', model.calls.slice(0, beforeDecision), 3),
    counted('Practice job, after it', model.calls.slice(beforeDecision), 1),
  ]
}

async function booking(folder: string): Promise<Figure> {
  const world = await startGarages()
  const app = await App.open({ env: { ...world.env, WD_DATA_DIR: folder }, ownWithin: 0 })
  try {
    await app.start()
    const ask = app.through('cli')
    await ask('accounts.save', { connection: 'mail', values: world.mail.form() })
    await ask('accounts.save', { connection: 'calendar', values: world.calendar.values })
    const jobId = (await ask('jobs.create', { packet: world.packet })).job.id
    const woken = async (): Promise<JobView> => {
      for (let tries = 0; tries < 300 && (await ask('jobs.get', { jobId })).job.state === 'waiting'; tries++)
        await sleep(100)
      return ask('jobs.follow', { jobId })
    }
    const approve = async (): Promise<void> => {
      const { request } = await woken()
      if (!request) throw new Error('There is no request to approve.')
      const response = { verb: 'approve', optionId: '1' } as const
      await ask('requests.decide', { requestId: request.id, digest: request.digest, response, undoSeconds: 0 })
      await ask('jobs.follow', { jobId })
    }
    await approve()
    await Promise.all([world.juniperQuotes(), world.harbourQuotes()])
    await approve()
    await world.juniperConfirms()
    assertCompleted(await woken())
    return counted('Booking by mail, with one refused proposal', world.model.calls)
  } finally {
    await app.close()
    await world.stop()
  }
}

export async function modelCalls({ newFolder }: Setting): Promise<Row[]> {
  return [{ title: 'Model calls', figures: [...(await practice()), await booking(newFolder())] }]
}
