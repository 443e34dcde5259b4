// How long the main thread is held at a stretch while it reads a large mail or calendar. It needs Dovecot.
import { setTimeout as sleep } from 'node:timers/promises'
import type { JsonObject } from '../schemas/types.generated.ts'
import { calendar } from '../src/main/connections/calendar/index.ts'
import { resourcesIn } from '../src/main/connections/calendar/multistatus.ts'
import { mail } from '../src/main/connections/mail/index.ts'
import type { Connection, ReadContext } from '../src/main/domain/connection.ts'
import { addDays } from '../src/main/domain/time.ts'
import { mailContext, ME, memoryAccounts, rawMail, startMailServers } from '../test/support/mail-servers.ts'

const ROUNDS = 3
const MB = 2 ** 20

const times = (count: number, each: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => each(index)).join('')
const typed = (type: string, body: string): string => `From: a@shop.test\r\nContent-Type: ${type}\r\n\r\n${body}`
const row = '<tr><td><a href="https://shop.test/item">Item</a></td><td><b>$40.00</b></td></tr>\r\n'
const icalendar = (events: string): string => `BEGIN:VCALENDAR\r\nVERSION:2.0\r\n${events}END:VCALENDAR\r\n`
function event(uid: number, day: string, rule = ''): string {
  const at = (time: string): string => `TZID=Europe/Paris:${day.replaceAll('-', '')}T${time}00`
  return `BEGIN:VEVENT\r\nUID:${uid}\r\nSUMMARY:Meeting ${uid}\r\nDTSTART;${at('0900')}\r\nDTEND;${at('0930')}\r\n${rule && `RRULE:${rule}\r\n`}END:VEVENT\r\n`
}
const single = (index: number): string => event(index, addDays('2030-01-01', index % 365))
const attached = (name: string, type: string, content: string): string =>
  rawMail({ from: 'a@shop.test', attachments: [{ name, type, content }] })

const MAILS = {
  'Mail: 2 KB of text': rawMail({ from: 'a@shop.test', text: 'Thank you for your order.\n'.repeat(80) }),
  'Mail: 30 KB of HTML': typed('text/html', `<table>${row.repeat(360)}</table>`),
  'Mail: 95 KB of HTML': typed('text/html', `<table>${row.repeat(1150)}</table>`),
  'Mail: 20 MB with an attachment': attached('scan.bin', 'application/octet-stream', 'x'.repeat(15 * MB)),
  'Mail: 20 MB of HTML': typed('text/html', `<table>${row.repeat((20 * MB) / row.length)}</table>`),
  'Mail: HTML nested 100,000 deep': typed('text/html', '<div>\r\n'.repeat(100_000)),
  'Mail: 95 KB of nested HTML': typed('text/html', '<b>'.repeat(32_000)),
  'Mail: MIME nested 10,000 deep': `From: a@shop.test\r\n${times(10_000, (n) => `Content-Type: multipart/mixed; boundary=b${n}\r\n\r\n--b${n}\r\n`)}\r\nHello`,
  'Mail: 10,000 parts': typed('multipart/mixed; boundary=b', `${'--b\r\n\r\nHello\r\n'.repeat(10_000)}--b--`),
  'Mail: an invitation of 10,000 events': attached('all.ics', 'text/calendar', icalendar(times(10_000, single))),
}
const CALENDARS = {
  'Calendar: 20 events': times(20, single),
  'Calendar: 10,000 events': times(10_000, single),
  'Calendar: 10,000 events, 190 of them daily':
    times(9810, single) + times(190, (n) => event(-n - 1, '2024-01-01', 'FREQ=DAILY')),
  'Calendar: 200 daily series since 2024': times(200, (n) => event(n, '2024-01-01', 'FREQ=DAILY')),
  'Calendar: 20 costly rules': times(20, (n) =>
    event(n, '2005-01-03', 'FREQ=YEARLY;COUNT=900;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1,-1'),
  ),
  'Calendar: a rule by the minute': event(0, '2024-01-01', 'FREQ=MINUTELY;INTERVAL=47'),
  'Calendar: a rule counted since 2022': event(0, '2022-06-01', 'FREQ=DAILY;COUNT=2900;BYHOUR=9'),
  'Calendar: one event of 15 MB': single(0).replace(
    'UID',
    `${'ATTENDEE:mailto:guest@shop.test\r\n'.repeat(450_000)}UID`,
  ),
}

/** Milliseconds of processor time, which other programs on the machine do not add to. */
function spent(): number {
  const { user, system } = process.threadCpuUsage()
  return (user + system) / 1000
}

const rows: object[] = []
async function measure(what: string, work: () => Promise<unknown>): Promise<void> {
  if (!what.includes(process.argv[2] ?? '')) return
  const [blocks, totals]: [number[], number[]] = [[], []]
  // The first round loads the libraries.
  for (let round = 0; round <= ROUNDS; round++) {
    let [last, longest] = [spent(), 0]
    const turns = setInterval(() => {
      longest = Math.max(longest, spent() - last)
      last = spent()
    }, 1)
    const began = performance.now()
    await work()
    totals.push(performance.now() - began)
    await sleep(10)
    clearInterval(turns)
    blocks.push(longest)
  }
  const median = (all: number[]): number => Math.round(all.slice(1).sort((a, b) => a - b)[ROUNDS >> 1]!)
  rows.push({ what, 'longest block ms': median(blocks), 'time ms': median(totals) })
}

const read = ({ reads }: Connection, name: string, input: JsonObject, context: ReadContext) =>
  reads.find((each) => each.name === name)!.run(input, context)

const servers = await startMailServers()
// Dovecot is in a process group of its own, and is ended only by an orderly exit.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void servers.stop().then(() => process.exit(1)))
const mailbox = mail()
try {
  const context = mailContext(memoryAccounts(servers.form()))
  for (const [index, [what, raw]] of Object.entries(MAILS).entries()) {
    await servers.deliver(ME, raw, { at: Date.now() + (index - 100) * 60_000 })
    const [newest] = (await read(mailbox, 'search_mail', {}, context)).shown.mails as { id: string }[]
    await measure(what, () => read(mailbox, 'read_mail', { id: newest!.id }, context))
  }
  for (const [what, events] of Object.entries(CALENDARS)) {
    const file = { name: 'mine.ics', sha256: '', bytes: Buffer.from(icalendar(events)) }
    const given = { ...context, grant: { ...context.grant, accounts: [] }, files: () => [file] }
    await measure(what, () => read(calendar(), 'list_events', { from: '2030-01-01', to: '2030-03-31' }, given))
  }
  const response = (n: number): string =>
    `<response><href>/${n}.ics</href><propstat><prop><calendar-data>${icalendar(single(n))}</calendar-data></prop><status>HTTP/1.1 200 OK</status></propstat></response>`
  const bytes = Buffer.from(`<multistatus>${times(10_000, response)}</multistatus>`)
  const reply = { url: new URL('https://calendar.test/'), status: 207, headers: new Headers(), bytes }
  await measure('CalDAV: a reply of 10,000 events', () => resourcesIn(reply))
  console.log(`Medians of ${ROUNDS}. The goal is a longest block of 50 ms.`)
  console.table(rows)
} finally {
  mailbox.disconnect?.()
  await servers.stop()
}
