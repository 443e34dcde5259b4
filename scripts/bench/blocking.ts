// The longest that the main thread stands still while it parses, exports or verifies. It needs Dovecot.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import type { JsonObject } from '../../schemas/types.generated.ts'
import { inBackground } from '../../src/main/connections/background/index.ts'
import { calendar } from '../../src/main/connections/calendar/index.ts'
import { resourcesIn } from '../../src/main/connections/calendar/multistatus.ts'
import { mail } from '../../src/main/connections/mail/index.ts'
import type { Connection, ReadContext } from '../../src/main/domain/connection.ts'
import { longStatement } from '../../test/documents/samples.ts'
import { mailContext, ME, memoryAccounts, startMailServers } from '../../test/support/mail/servers.ts'
import { withOffers } from '../../test/support/packets.ts'
import { amount, type Figure, type Row, type Setting, worstFirst } from './figures.ts'
import { historyOf } from './history-folder.ts'
import { CALDAV_REPLY, CALENDARS, MAILS, pdfWith } from './large-inputs.ts'
import { offersFile, runTo, withApp } from './seeds.ts'
import { inTurns, median, watched } from './timing.ts'

type Measure = (what: string, work: () => Promise<unknown>) => Promise<void>

setFlagsFromString('--expose-gc')
/** What the benchmark's own inputs and earlier rows have left is not charged to the next. Its own garbage is. */
const collectGarbage = runInNewContext('gc') as () => void

const read = ({ reads }: Connection, name: string, input: JsonObject, context: ReadContext) =>
  reads.find((each) => each.name === name)!.run(input, context)

async function mailsAndCalendars(measure: Measure): Promise<void> {
  const servers = await startMailServers()
  const mailbox = mail()
  try {
    const context = mailContext(memoryAccounts(servers.form()))
    for (const [index, [what, raw]] of Object.entries(MAILS).entries()) {
      await servers.deliver(ME, raw, { at: Date.now() + (index - 100) * 60_000 })
      const [newest] = (await read(mailbox, 'search_mail', {}, context)).shown.mails as { id: string }[]
      await measure(what, () => read(mailbox, 'read_mail', { id: newest!.id }, context))
    }
    for (const [what, text] of CALENDARS) {
      const file = { name: 'mine.ics', sha256: '', bytes: Buffer.from(text) }
      const given = { ...context, grant: { ...context.grant, accounts: [] }, files: () => [file] }
      await measure(what, () => read(calendar(), 'list_events', { from: '2030-01-01', to: '2030-03-31' }, given))
    }
  } finally {
    mailbox.disconnect?.()
    await servers.stop()
  }
  const reply = { url: new URL('https://calendar.test/'), status: 207, headers: new Headers() }
  const bytes = Buffer.from(CALDAV_REPLY)
  await measure('CalDAV: a reply of 10,000 events', () => resourcesIn({ ...reply, bytes }))
}

async function documents(measure: Measure): Promise<void> {
  for (const rows of [300, 99_000]) {
    const files = [{ id: 'bank.csv', bytes: Buffer.from(longStatement(rows)) }]
    await measure(`Statement: ${amount(rows)} rows`, () => inBackground('documents', 'recurring', [files, {}]))
  }
  for (const pages of [2, 2000]) {
    const file = { name: 'a.pdf', bytes: pdfWith(pages) }
    await measure(`PDF: ${amount(pages)} pages`, () => inBackground('documents', 'excerpt', [file, pages - 1, 'UTC']))
  }
}

async function jobsAndRecord(measure: Measure, setting: Setting): Promise<void> {
  const packet = withOffers(offersFile(50_000))
  await withApp(setting.newFolder(), (ask) =>
    measure('Practice job: 50,000 offers', () => runTo('needs_decision', ask, packet)),
  )
  await withApp((await historyOf(1000, setting)).folder, async (ask) => {
    const newFile = (): string => join(setting.newFolder(), 'file')
    await measure('Verify: 1,000 jobs', () => ask('audit.verify', {}))
    for (const format of ['json', 'csv'] as const)
      await measure(`Export: 1,000 jobs as ${format}`, () => ask('audit.export', { format, path: newFile() }))
  })
  // Small enough to be rebuilt at an erasure, and a copy, since the kept history must stay as it is.
  const copy = setting.newFolder()
  cpSync((await historyOf(750, setting)).folder, copy, { recursive: true })
  await withApp(copy, async (ask) => {
    const { jobs } = await ask('jobs.list', { group: 'done' })
    await measure('Erase: one of 750 jobs', () => ask('jobs.erase', { jobId: jobs.pop()!.id }))
    const path = join(setting.newFolder(), 'backup')
    await ask('backup.create', { path })
    await measure('Restore: 750 jobs', () => ask('backup.restore', { path }))
  })
}

export async function blocking(setting: Setting): Promise<Row[]> {
  const figures: Figure[] = []
  const measure: Measure = async (what, work) => {
    // The first run loads the libraries.
    await work()
    const [runs = []] = await inTurns(setting.isQuick ? 1 : 5, [() => (collectGarbage(), watched(work))])
    const detail = `Takes ${amount(median(runs.map(({ took }) => took)), 'ms')}`
    figures.push({ what, value: median(runs.map(({ block }) => block)), unit: 'ms', goal: 50, detail })
  }
  await jobsAndRecord(measure, setting)
  await documents(measure)
  await mailsAndCalendars(measure)
  return [{ title: 'Longest block of the main process', figures: worstFirst(figures) }]
}
