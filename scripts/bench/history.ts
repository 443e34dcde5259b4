// The inbox, the history, searches and start-up with 100,000 jobs against 1,000, through the api.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Ask } from '../../schemas/api.ts'
import type { ApiParams } from '../../schemas/types.generated.ts'
import { App } from '../../src/main/api/app.ts'
import { TestClock } from '../../test/support/clock.ts'
import { dollars } from '../../test/support/packets.ts'
import { amount, type Figure, ratio, type Row, type Setting, worstFirst } from './figures.ts'
import { historyFolders, RARE } from './history-folder.ts'
import { medians, timed, watched } from './timing.ts'

const ROUNDS = 41
const GOAL = 2

const rareAmount = { minor: RARE.minor, currency: 'USD' }
/** Each finds as many jobs for its page in one folder as in the other, so that only the size of the history differs. */
const SEARCHES: Record<string, ApiParams['history.search']> = {
  'A history page': {},
  'A rare word': { text: RARE.word },
  'A common word': { text: 'invoice' },
  'A word in every job': { text: 'customer' },
  'A word in no job': { text: 'zeppelin' },
  'A prefix of 2 letters': { text: 'in' },
  'A prefix of 5 letters': { text: 'appoi' },
  'A prefix of many words': { text: 'cont' },
  'A rare and a common word': { text: `${RARE.word} customer` },
  'A rare kind of action': { actionKind: RARE.actionKind },
  'A rare amount': { atLeast: rareAmount },
  'A state that no job has': { states: ['expired'] },
  'Open requests': { states: ['needs_decision'] },
  'Dates long ago': { from: '2025-06-01', to: '2025-12-31' },
  'Words and four filters': {
    text: 'the invoi',
    from: '2026-01-01',
    states: ['completed'],
    connection: 'mail',
    atMost: dollars(90),
  },
}

const open = (folder: string): Promise<App> =>
  App.open({ env: { WD_DATA_DIR: folder }, ownWithin: 0, clock: new TestClock() })

async function inbox(ask: Ask): Promise<void> {
  for (const group of ['needs_you', 'working', 'waiting', 'done'] as const) await ask('jobs.list', { group })
}

async function startUp(folder: string): Promise<number> {
  const began = performance.now()
  const app = await open(folder)
  await app.start()
  await app.through('window')('app.status', {})
  await inbox(app.through('window'))
  const took = performance.now() - began
  await app.close()
  return took
}

export async function history(setting: Setting): Promise<Row[]> {
  const { long, short } = await historyFolders(setting)
  const folders = [long.folder, short.folder]
  const starts = await medians(
    ROUNDS,
    folders.map((folder) => () => startUp(folder)),
  )
  const apps = await Promise.all(folders.map(open))
  try {
    const asks = apps.map((app) => app.through('window'))
    const compare = async (what: string, work: (ask: Ask) => Promise<unknown>, goal?: number): Promise<Figure> =>
      ratio(
        what,
        await medians(
          ROUNDS,
          asks.map((ask) => () => timed(() => work(ask))),
        ),
        'ms',
        goal,
      )
    const cursors = new Map<Ask, number>()
    for (const ask of asks) cursors.set(ask, (await ask('history.search', { to: '2026-01-01' })).next ?? 0)
    const figures = [
      ratio('Opening the folder and the inbox', starts, 'ms', GOAL),
      await compare('The inbox', inbox, GOAL),
      await compare('An old page', (ask) => ask('history.search', { cursor: cursors.get(ask) }), GOAL),
    ]
    for (const [what, params] of Object.entries(SEARCHES))
      figures.push(await compare(what, (ask) => ask('history.search', params), GOAL))
    const totals = [
      await compare('The summary page', (ask) => ask('history.summary', {})),
      await compare('Time saved', (ask) => ask('attention.summary', {})),
    ]
    const title = `${amount(long.jobs)} jobs against ${amount(short.jobs)}`
    return [{ title, figures: [...worstFirst(figures), ...totals] }]
  } finally {
    for (const app of apps) await app.close()
  }
}

export async function wholeRecord(setting: Setting): Promise<Row[]> {
  const { long } = await historyFolders(setting)
  const app = await open(long.folder)
  const path = join(setting.newFolder(), 'bundle.json')
  const measure = async (what: string, work: () => Promise<unknown>): Promise<Figure> => {
    const before = process.memoryUsage.rss()
    let peak = before
    using _sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 50)
    const { took, block } = await watched(work)
    const detail = `Longest block ${amount(block, 'ms')}; ${amount((peak - before) / 2 ** 20, 'MB')} more memory`
    return { what, value: took, unit: 'ms', detail }
  }
  try {
    const ask = app.through('cli')
    const figures = [
      await measure('Verifying it', () => ask('audit.verify', {})),
      await measure('Exporting it as a bundle', () => ask('audit.export', { format: 'json', path })),
    ]
    return [{ title: `The whole record of ${amount(long.jobs)} jobs`, figures }]
  } finally {
    await app.close()
    rmSync(path, { force: true })
  }
}
