import { expect, test } from 'vitest'
import { eventDetails } from '../../src/main/connections/icalendar/event-details.ts'
import { saidWithout } from '../../src/main/connections/mail/failures.ts'
import { looksForged } from '../../src/main/connections/mail/forgery.ts'
import { keyOf, messageIdFor } from '../../src/main/connections/mail/ids.ts'
import { parseMail } from '../../src/main/connections/mail/message.ts'
import { Scope } from '../../src/main/connections/mail/scope.ts'
import { settingsToKeep } from '../../src/main/connections/mail/setup.ts'
import { ownWords } from '../../src/main/connections/mail/words.ts'
import { rawMail } from '../support/mail/samples.ts'

const STORED = { id: 'a', folder: 'INBOX', uid: 1, at: '2027-01-01T00:00:00.000Z', seen: false, size: 1 }
const parse = (raw: string) => parseMail(STORED, Buffer.from(raw))
const from = 'ann@garage.test'

test('a Message-ID gives back its key, and no other does', () => {
  expect(keyOf(messageIdFor('act_a-B', 'me@mächine.example'))).toBe('act_a-B')
  expect(keyOf('<x.act_1.who-decides@home.test>')).toBeNull()
})

test.each([
  'Yes.\n\nOn Tue, 5 Jan 2027, Me <me@home.test> wrote:\n> $99?',
  'On Tue, 5 Jan 2027 at 10:00, Me\n<me@home.test> wrote:\n\n> $99?\nYes.',
  'Yes.\nOn 5 Jan 2027, Me wrote:\n$99?',
  'Yes.\n-----Original Message-----\n$99?',
  'Yes.\n\nFrom: Me\nSent: Tuesday\n\n$99?',
  'Yes.\nAm 05.01.2027 um 10:00 schrieb Me <me@home.test>:\n> $99?',
])('quoted text is not the sender’s own: %j', (text) => expect(ownWords(text)).toBe('Yes.'))

test('nor is an HTML quotation or an enclosed mail', async () => {
  const html = rawMail({
    from,
    headers: { 'Content-Type': 'text/html' },
    text: '<p>Yes.</p><blockquote>$99?</blockquote>',
  })
  expect((await parse(html)).words).toBe('Yes.')
  const text = `--b\n\nYes.\n--b\nContent-Type: message/rfc822\n\n${rawMail({ from, text: '$99?' })}\n--b--`
  expect((await parse(rawMail({ from, headers: { 'Content-Type': 'multipart/mixed; boundary=b' }, text }))).words).toBe(
    'Yes.',
  )
})

test.each([
  [[], false],
  [['mx; dmarc=pass; spf=fail'], false],
  [['mx; spf=softfail; dkim=pass header.d=garage.test'], false],
  [['mx; spf=softfail; dkim=pass header.d=evil.test'], true],
  [['mx; dkim=none', 'mx; dmarc=fail'], true],
  [['mx; spf=fail', 'mx; dmarc=pass'], true],
  [['mx; spf=fail (from "a"; dmarc=pass) smtp.mailfrom=evil.test'], true],
])('with the results %j, looksForged is %s', async (results, expected) => {
  const added = results.map((result) => `Authentication-Results: ${result}\r\n`).join('')
  expect(looksForged(await parse(added + rawMail({ from })))).toBe(expected)
})

test('a mail with two From headers looks forged', async () => {
  expect(looksForged(await parse(`From: x@evil.test\r\n${rawMail({ from })}`))).toBe(true)
})

test.each([
  ['DTSTART;TZID=America/New_York:20270705T090000', 'Mon 5 Jul 2027, 15:00 (Europe/Paris)'],
  ['DTSTART;TZID=Somewhere:20270705T090000', '09:00 (in the unknown time zone "Somewhere")'],
  ['DTSTART;TZID=Eastern Standard Time:20270705T090000', 'Mon 5 Jul 2027, 15:00 (Europe/Paris)'],
  ['DTSTART;TZID=IST:20270705T090000', 'unknown time zone "IST"'],
  ['DTSTART;VALUE=DATE:20270705', '5 Jul 2027, all day'],
  ['nonsense', 'could not be read'],
])('an invitation with %s', async (line, shown) => {
  const calendar = `BEGIN:VCALENDAR\nBEGIN:VEVENT\n${line}\nEND:VEVENT\nEND:VCALENDAR`
  expect(await eventDetails(calendar, 'Europe/Paris')).toContain(shown)
})

test.each([{ senders: 'Ann Smith' }, { since: '01/02/2027' }, { since: '2027-02-01', until: '2027-01-01' }])(
  'a limit that can’t be read is refused: %j',
  (values) => expect(() => new Scope(values as never, 'UTC', [])).toThrow(),
)

test('a password that a server echoes is not passed on', () => {
  const echo = new Error(`Bad: s3cret ${Buffer.from('\0me\0s3cret').toString('base64')}`)
  expect(saidWithout('s3cret', 'me', echo)).toBe('Bad: [secret hidden] [secret hidden]==')
})

test('a preset needs only an address, and the password is not kept', () => {
  const kept = settingsToKeep({ preset: 'Gmail', address: ' Ann@Gmail.com ', password: 's3cret' })
  expect(kept).toMatchObject({ address: 'ann@gmail.com', imapHost: 'imap.gmail.com', filesSentCopy: 'yes' })
  expect(kept).not.toHaveProperty('password')
})

test.each([
  [{ preset: 'Outlook.com' }, 'not supported'],
  [{ address: 'ann@Hotmail.co.uk' }, 'not supported'],
  [{ imapHost: 'outlook.office365.com' }, 'not supported'],
  [{ address: 'ann' }, 'whole email address'],
  [{ imapHost: 'imaps://mail.test:993' }, 'only the name'],
  [{ smtpPort: '70000' }, 'outgoing port'],
  [{ imapSecurity: 'none' }, 'never sent unencrypted'],
])('set-up refuses %j', (values, cause) => {
  expect(() => settingsToKeep({ preset: 'Fastmail', address: 'ann@home.test', ...values })).toThrow(cause)
})
