// What the app costs with its window closed and many jobs waiting, against an empty app whose window is closed.
import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { PRACTICE } from '../../test/support/packets.ts'
import { EMPTY, INBOX, launch, prepareElectron, type Subject } from './electron.ts'
import { amount, ratio, type Row, type Setting } from './figures.ts'
import { seedWaiting } from './seeds.ts'

const RUN_A_JOB = `whoDecides.call('jobs.create', { packet: ${JSON.stringify(PRACTICE)} })
  .then(({ value }) => whoDecides.call('jobs.follow', { jobId: value.job.id }))`

const threadsOf = (pid: number): string[] => readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`)
const numberIn = (file: string, name: string): number =>
  Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(readFileSync(file, 'utf8'))?.[1] ?? 0)
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)

function familyOf(pid: number): number[] {
  const children = threadsOf(pid).flatMap((thread) => readFileSync(`${thread}/children`, 'utf8').match(/\d+/g) ?? [])
  return [pid, ...children.flatMap((child) => familyOf(Number(child)))]
}

/** The proportional set size, in which a page that several processes share counts once. */
function megabytesOf(pid: number): number {
  return sum(familyOf(pid).map((each) => numberIn(`/proc/${each}/smaps_rollup`, 'Pss'))) / 1024
}

function wakeUpsOf(pid: number): number {
  return numberIn(`/proc/${pid}/status`, 'voluntary_ctxt_switches')
}

interface Rest {
  megabytes: number
  timers: number
  fired: number
  wakeUps: number
}

/** Only one app runs at a time: two would share Electron's own pages, and halve them. */
async function atRest(subject: Subject, folder: string, seconds: { settle: number; watch: number }): Promise<Rest> {
  await using app = launch(subject, folder, true)
  const timersNow = (): Promise<Pick<Rest, 'timers' | 'fired'>> => {
    process.kill(app.pid, 'SIGUSR2')
    return app.nextReport()
  }
  await app.nextReport()
  await sleep(seconds.settle * 1000)
  const before = { ...(await timersNow()), wakeUps: wakeUpsOf(app.pid) }
  await sleep(seconds.watch * 1000)
  const wakeUps = wakeUpsOf(app.pid) - before.wakeUps
  const { timers, fired } = await timersNow()
  return { megabytes: megabytesOf(app.pid), timers, fired: fired - before.fired, wakeUps }
}

export async function idle({ isQuick, newFolder }: Setting): Promise<Row[]> {
  prepareElectron()
  // V8 gives back what starting up took about half a minute after it, in both apps.
  const [jobs, seconds] = isQuick ? [100, { settle: 5, watch: 3 }] : [1000, { settle: 30, watch: 15 }]
  const folder = await seedWaiting(newFolder(), jobs)
  const empty = await atRest(EMPTY, newFolder(), seconds)
  const ours = await atRest(INBOX, folder, seconds)
  const used = await atRest({ ...INBOX, script: RUN_A_JOB }, folder, seconds)
  const wakeUps = `Main thread woken ${ours.wakeUps} times; the empty app's ${empty.wakeUps}`
  const figures: Row['figures'] = [
    ratio(`Memory, with ${amount(jobs)} jobs waiting`, [ours.megabytes, empty.megabytes], 'MB', 1.25),
    ratio('The same after a job has loaded the SDK', [used.megabytes, empty.megabytes], 'MB', 1.25),
    { what: 'Timers set', value: Math.max(ours.timers, used.timers), unit: '', goal: 1 },
    { what: `Timers fired in ${seconds.watch} s`, value: ours.fired, unit: '', goal: 0, detail: wakeUps },
  ]
  return [{ title: 'Idle, with the window closed', figures }]
}
