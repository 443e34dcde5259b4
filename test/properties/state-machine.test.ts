// Any sequence of clicks, waits and restarts, through the real api, against a small model.
import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import type { JobView } from '../../schemas/views.ts'
import { App } from '../../src/main/api/app.ts'
import { DAY, SECOND } from '../../src/main/domain/time.ts'
import { TestClock } from '../support/clock.ts'
import { ledgerIn, tempFolder } from '../support/folder.ts'
import { withOffers } from '../support/packets.ts'
import { check } from './property.ts'

const PACKET = withOffers('provider,slot,price,rating\nA,2031-01-08 09:00,100,5\nB,2031-01-09 09:00,120,4', {
  deadline: '2030-12-01T00:00:00.000Z',
})
const UNDO_DELAY = 5 * SECOND
const OPEN_FOR = 3 * DAY

interface Model {
  state: 'needs_decision' | 'approved' | 'completed' | 'rejected' | 'expired' | 'cancelled'
  cards: number
  expiresAt: number
  approval: { option: number; notBefore: number } | null
  booked: string[]
}

async function realApp(root: string) {
  const [clock, folder] = [new TestClock(), mkdtempSync(join(root, 'run-'))]
  const open = async () => {
    const app = await App.open({ env: { WD_DATA_DIR: folder }, ownWithin: 0, clock })
    await app.start()
    return app
  }
  let app = await open()
  const ask = (method, params) => app.through('window')(method, params) as Promise<JobView>
  const jobId = (await ask('jobs.create', { packet: PACKET })).job.id
  return {
    clock,
    folder,
    jobId,
    ask,
    view: await ask('jobs.follow', { jobId }),
    lastApprovalId: 'dec_none',
    close: () => app.close(),
    async restart() {
      await app.close()
      app = await open()
    },
  }
}

type Real = Awaited<ReturnType<typeof realApp>>

/** What time does by itself. */
function settle(model: Model, real: Real) {
  const now = real.clock.now()
  const isDue = model.state === 'approved' && now >= model.approval!.notBefore
  if ((isDue || model.state === 'needs_decision') && now >= model.expiresAt) model.state = 'expired'
  else if (isDue) {
    model.state = 'completed'
    model.booked.push(real.view.requests.at(-1).options.at(model.approval!.option).actions[0].key)
  }
}

function newCard(model: Model, real: Real) {
  Object.assign(model, { state: 'needs_decision', cards: model.cards + 1, expiresAt: real.clock.now() + OPEN_FOR })
}

/** Every command may be tried in every state. One that the model does not allow must be refused and change nothing. */
function command(name: string, isAllowed, send: (real: Real) => unknown, change: (model: Model, real: Real) => void) {
  return {
    check: () => true,
    toString: () => name,
    async run(model: Model, real: Real) {
      const refusal = await Promise.resolve(send(real)).then(
        () => null,
        (error) => error,
      )
      expect(refusal?.code).not.toBe('internal_error')
      expect(refusal === null, refusal?.message).toBe(isAllowed(model))
      if (!refusal) change(model, real)
      settle(model, real)
      real.view = await real.ask('jobs.get', { jobId: real.jobId })
      const isInUndoDelay = Date.parse(real.view.pending?.notBefore) > real.clock.now()
      if (!isInUndoDelay) real.view = await real.ask('jobs.follow', { jobId: real.jobId })
      real.lastApprovalId = real.view.pending?.id ?? real.lastApprovalId
      expect({
        state: real.view.job.state,
        cards: real.view.requests.length,
        booked: ledgerIn(real.folder).map(({ key }) => key),
      }).toEqual({ state: model.state, cards: model.cards, booked: model.booked })
    },
  }
}

/** On the newest card, on the first, or on the newest with a digest that is not its own. */
const cards = fc.constantFrom('newest', 'newest', 'newest', 'newest', 'first', 'altered')

/** To name a command by. */
const ANY_CARD = { options: ['first', 'last'].map((id) => ({ id, actions: [{ key: 'key' }] })) }

function decision(card: string, response: (shown) => object, change, undoSeconds = 0) {
  return command(
    `${card}: ${JSON.stringify(response(ANY_CARD))}, undo ${undoSeconds}`,
    ({ state, cards: count }: Model) =>
      state === 'needs_decision' && (card === 'newest' || (card === 'first' && count === 1)),
    ({ view, ask }) => {
      const shown = view.requests.at(card === 'first' ? 0 : -1)
      const digest = card === 'altered' ? '0'.repeat(64) : shown.digest
      return ask('requests.decide', { requestId: shown.id, digest, response: response(shown), undoSeconds })
    },
    change,
  )
}

const is =
  (...states: string[]) =>
  (model: Model) =>
    states.includes(model.state)
const becomes = (state: Model['state']) => (model: Model) => void (model.state = state)
const always = () => true
const nothing = () => {}

const approve = fc
  .tuple(cards, fc.constantFrom(0, -1), fc.constantFrom(0, UNDO_DELAY, UNDO_DELAY))
  .map(([card, option, delay]) =>
    decision(
      card,
      (shown) => ({ verb: 'approve', optionId: shown.options.at(option).id }),
      (model, real) =>
        Object.assign(model, { state: 'approved', approval: { option, notBefore: real.clock.now() + delay } }),
      delay / SECOND,
    ),
  )
const undo = fc.constant(
  command(
    'undo',
    is('approved'),
    (real) => real.ask('decisions.withdraw', { decisionId: real.lastApprovalId }),
    becomes('needs_decision'),
  ),
)
const wait = fc
  .constantFrom(SECOND, UNDO_DELAY - 1, UNDO_DELAY, OPEN_FOR - UNDO_DELAY, OPEN_FOR - 1, OPEN_FOR, -SECOND, -DAY)
  .map((time) => command(`wait ${time}`, always, ({ clock }) => clock.advance(time), nothing))

const edit = (shown) => {
  const [{ key, input }] = shown.options[0].actions
  return { verb: 'edit', optionId: '1', actionKey: key, input: { ...input, note: `Instead of ${key}` } }
}

const COMMANDS = [
  ...[approve, undo, wait].flatMap((each) => [each, each, each]),
  cards.map((card) => decision(card, () => ({ verb: 'send_back', note: 'Cheaper' }), newCard)),
  cards.map((card) => decision(card, edit, newCard)),
  fc.oneof(
    cards.map((card) => decision(card, () => ({ verb: 'reject' }), becomes('rejected'))),
    fc.constant(
      command(
        'cancel',
        is('needs_decision', 'approved'),
        ({ ask, jobId }) => ask('jobs.cancel', { jobId }),
        becomes('cancelled'),
      ),
    ),
  ),
  fc.constant(command('retry', is('expired'), ({ ask, jobId }) => ask('jobs.retry', { jobId }), newCard)),
  fc.constant(command('restart', always, (real) => real.restart(), nothing)),
]

it(
  'a job does what the model of it does, refuses the rest, and its record verifies',
  { timeout: 240_000 },
  async () => {
    const root = tempFolder()
    const endings = new Set<string>()
    await check(
      fc.asyncProperty(fc.commands(COMMANDS, { maxCommands: 16, size: 'max' }), async (commands) => {
        const real = await realApp(root)
        const expiresAt = real.clock.now() + OPEN_FOR
        const model: Model = { state: 'needs_decision', cards: 1, expiresAt, approval: null, booked: [] }
        try {
          await fc.asyncModelRun(() => ({ model, real }), commands)
          expect((await real.ask('audit.verify', {})).problem).toBeNull()
          endings.add(model.state)
        } finally {
          await real.close()
        }
      }),
      60,
    )
    expect([...endings]).toEqual(expect.arrayContaining(['completed', 'rejected', 'expired', 'cancelled']))
  },
)
