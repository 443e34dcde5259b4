// Mails, calendars and documents, from the everyday to the absurd.
import { addDays } from '../../src/main/domain/time.ts'
import { pdfOf } from '../../test/documents/samples.ts'
import { rawMail } from '../../test/support/mail/servers.ts'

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

export const MAILS = {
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
const EVENTS = {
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

export const CALENDARS = Object.entries(EVENTS).map(([what, events]) => [what, icalendar(events)] as const)

const response = (n: number): string =>
  `<response><href>/${n}.ics</href><propstat><prop><calendar-data>${icalendar(single(n))}</calendar-data></prop><status>HTTP/1.1 200 OK</status></propstat></response>`
export const CALDAV_REPLY = `<multistatus>${times(10_000, response)}</multistatus>`

const page = times(60, (line) => `Item ${line}, parts and labour, $${line}.50\n`)
export const pdfWith = (pages: number): Uint8Array => pdfOf(Array<string>(pages).fill(page))
