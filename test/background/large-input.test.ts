// Large input is parsed on another thread, and must come out as small input does.
import { beforeEach, expect, it, vi } from 'vitest'
import { inBackground } from '../../src/main/connections/background/index.ts'
import { expandFile } from '../../src/main/connections/calendar/agenda.ts'
import { textOfHtml } from '../../src/main/connections/html-text.ts'
import { eventDetails } from '../../src/main/connections/icalendar/event-details.ts'
import { parseMail } from '../../src/main/connections/mail/message.ts'
import { Refusal } from '../../src/main/domain/refusal.ts'
import { rawMail } from '../support/mail/samples.ts'

vi.mock('../../src/main/connections/background/index.ts', { spy: true })
beforeEach(() => void vi.mocked(inBackground).mockClear())

const STORED = { id: 'm1', folder: 'INBOX', uid: 1, at: '2030-01-01T00:00:00.000Z', seen: false, size: 0 }
const mail = Buffer.from(
  rawMail({
    from: 'a@shop.test',
    subject: 'Größe',
    attachments: [{ name: 'a.txt', type: 'text/plain', content: 'A' }],
  }),
)
const large = Buffer.concat([mail, Buffer.from('\r\nAn epilogue, which is no part of it.'.repeat(5000))])
const calendar = (padding: number) =>
  `BEGIN:VCALENDAR\r\nX-PAD:${'x'.repeat(padding)}\r\nBEGIN:VEVENT\r\nUID:1\r\nSUMMARY:Choir\r\nDTSTART;TZID=Europe/Paris:20300101T190000\r\nRRULE:FREQ=WEEKLY\r\nEND:VEVENT\r\nEND:VCALENDAR`
const JANUARY = { start: Date.UTC(2030, 0), end: Date.UTC(2030, 1) }

it.each([
  ['a mail', async (big) => ({ ...(await parseMail(STORED, big ? large : mail)), raw: null }), 'Größe'],
  ['HTML', (big) => textOfHtml(`Hello${'<b></b>'.repeat(big ? 6000 : 1)}`), 'Hello'],
  ['an invitation', (big) => eventDetails(calendar(big ? 1e6 : 1), 'UTC'), 'Choir'],
  [
    'a calendar',
    (big) => expandFile({ name: '', sha256: '', bytes: Buffer.from(calendar(big ? 1e6 : 1)) }, JANUARY, 'UTC'),
    'Choir',
  ],
])('%s needs a worker only if it is large, and reads the same', async (_, read, word) => {
  const small = await read(false)
  expect(JSON.stringify(small)).toContain(word)
  expect(inBackground).not.toHaveBeenCalled()
  expect(await read(true)).toEqual(small)
  expect(inBackground).toHaveBeenCalledOnce()
})

it('a mail that passes a limit keeps its headers, and says why it has no text', async () => {
  vi.mocked(inBackground).mockRejectedValueOnce(new Refusal('invalid_input', 'It took too long.'))
  expect(await parseMail(STORED, large)).toMatchObject({
    subject: 'Größe',
    text: '',
    flaw: 'Its body could not be read: It took too long.',
  })
})

it('an event with more guests than any real one is reported as unread, and its time as maybe taken', async () => {
  const text = calendar(1).replace('UID', `${'ATTENDEE:mailto:a@shop.test\r\n'.repeat(10_001)}UID`)
  const { unread } = await expandFile({ name: '', sha256: '', bytes: Buffer.from(text) }, JANUARY, 'UTC')
  expect(unread).toEqual([{ reason: expect.stringContaining('more than 10,000 guests'), mayBeBusy: true }])
})
