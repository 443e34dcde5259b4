// Other people's test mails, read in place, through Dovecot and the real reads.
import { readdirSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { messageIdFor } from '../../src/main/connections/mail/ids.ts'
import { mailTrials } from '../support/mail/trial.ts'

const trial = mailTrials()
const DATA = resolve(process.env.WD_SHARED ?? '../shared', 'data')
const namesIn = (folder: string) =>
  readdirSync(resolve(DATA, folder)).flatMap((name) => /^(.*)\.eml$/.exec(name)?.[1] ?? [])
const bytesOf = (folder: string, name: string) => readFileSync(resolve(DATA, folder, `${name}.eml`))

const FIRST = 'This is the first part.'
const PDF = ['Another PDF with 🎉 Unicode chars in it 🍿', 'Just attaching another PDF', 'broken.pdf 1026']
/** The start of the subject, words from the text, then each attachment with its size. */
const EXPECTED: Record<string, string[]> = {
  attachment_content_disposition: ['testing', FIRST, 'api.rb 28'],
  attachment_message_rfc822: ['testing', FIRST, 'ForwardedMessage.eml 3781'],
  attachment_nonascii_filename: ['testing', FIRST, 'ciële.txt 11'],
  attachment_pdf: PDF,
  attachment_pdf_non_ascii: PDF,
  attachment_with_base64_encoded_name: ['Fwd: Signed email', 'We should not include', 'This is a test.pdf 399'],
  attachment_with_quoted_filename: ['Eelanalüüsi päring', '', 'Eelanalüüsi päring.jpg 1952'],
  basic_email: ['Testing 123', 'Hope it works well!'],
  email_with_similar_boundaries: ['Xxxxxx', 'Test', 'LOGO.png 3'],
  example01: ['Saying Hello', 'just to say hello'],
  example03: ['', 'Hi everyone.'],
  example05: ['Saying Hello', 'just to say hello'],
  example07: ['Re: Saying Hello', 'a reply to your reply'],
  example09: ['Saying Hello', 'just to say hello'],
  example11: ['', 'Hi everyone.'],
  example13: ['', 'just to say hello'],
  japanese_attachment: ['testing', 'testing', 'てすと.txt 33'],
  japanese_iso_2022: ['まみむめも', 'すみません。'],
  'ks_c_5601-1987': ['test', '스티해'],
  mix_caps_content_type: ['undef method', 'foo bar'],
  multi_address_bounce2: ['Undelivered Mail', 'This is the mail system', 'attachment-1 2780', 'attachment-2 1381'],
  raw_email10: ['', 'Test test. Hi. Waving.'],
  raw_email12: ['testing', FIRST, 'attachment-1 227'],
  raw_email4: ['Filth', 'Some text'],
  raw_email6: ['', 'Test test. Hi. Waving.'],
  raw_email_bad_time: ['[0]: XXXXXXX', 'scanned for viruses'],
  raw_email_encoded_stack_level_too_deep: ['Nicolas Fouché has accepted', 'Nicolas Fouché'],
  raw_email_incorrect_header: ['', 'Delivered-To'],
  raw_email_quoted_with_0d0a: ['testing', 'A fax has arrived'],
  raw_email_simple: ['Testing outlook', 'Hello Mikel'],
  raw_email_trailing_dot: ['[skynet-help][60666]', 'Testing, testing, 123.'],
  raw_email_with_bad_date: ['Microsoft Vlsta', 'hotnewsoft'],
  raw_email_with_illegal_boundary: ['Testing outlook', 'This is an outlook test'],
  raw_email_with_multipart_mixed_quoted_boundary: ['Testing outlook', ...PDF.slice(1)],
  raw_email_with_quoted_illegal_boundary: ['Testing outlook', 'This is an outlook test'],
  report_422: ['Warning: could not send', 'THIS IS A WARNING', 'attachment-1 337', 'attachment-2 686'],
  two_from_in_message: ['Sending messages include', 'From Hotmail you get the ads'],
  utf8_headers: ['Säying Hello', 'body'],
}
const DAMAGED = ['example13', 'raw_email_incorrect_header']
// Two say that delivery is delayed, and one that an address would be deliverable.
const NOTICES = ['lhost-gmail-06', 'rfc3464-28', 'rfc3464-34']

async function opened(raw: Uint8Array | string) {
  const self = trial()
  await self.servers.deliver(self.me, raw, {})
  const { id } = (await self.search())[0]!
  return { ...self, id, ...(await self.run('read_mail', { id })) }
}

test.each(namesIn('mail'))('mail/%s opens with its subject, text and attachments', async (name) => {
  const [subject, words, ...files] = EXPECTED[name]!
  const { shown, warnings, run, id } = await opened(bytesOf('mail', name))
  const attachments = (shown.attachments ?? []) as { number: number; name: string; size: number }[]
  expect(String(shown.subject).slice(0, subject!.length || undefined)).toBe(subject)
  expect(shown.text).toContain(words)
  expect(attachments.map((file) => `${file.name} ${file.size}`)).toEqual(files)
  expect(warnings).toEqual(DAMAGED.includes(name) ? [expect.stringContaining('headers are damaged')] : [])
  for (const { number } of attachments) {
    const read = await run('read_attachment', { id, number })
    expect(read.shown.text || read.warnings[0]).toBeTruthy()
  }
})

test.each(namesIn('bounces'))('bounces/%s is not an answer', async (name) => {
  const kind = name.startsWith('rfc3834') || NOTICES.includes(name) ? 'automatic_reply' : 'bounce'
  const { shown, passages, letters } = await opened(bytesOf('bounces', name))
  expect(await letters()).toEqual([{ ...passages[0]!.letter!.head, kind }])
  expect(shown.note).toMatch(/not an answer|nor an answer/)
})

test.each(['lhost-gmail-01', 'lhost-office365-04', 'lhost-postfix-06', 'rfc3464-06', 'rfc3464-52'])(
  'bounces/%s is tied to the mail that it returns',
  async (name) => {
    const raw = bytesOf('bounces', name).toString('latin1')
    const body = raw.search(/\r?\n\r?\n/)
    const ours = raw
      .slice(body)
      .replace(/^Message-ID:\s*<.*>/im, `Message-ID: ${messageIdFor('act_1', 'me@home.test')}`)
    const { letters } = await opened(Buffer.from(raw.slice(0, body) + ours, 'latin1'))
    expect(await letters()).toMatchObject([{ kind: 'bounce', answers: ['act_1'] }])
  },
)
