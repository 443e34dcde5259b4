import { randomUUID } from 'node:crypto'
import PostalMime from 'postal-mime'
import { describe, expect, it, onTestFinished } from 'vitest'
import { messageIdFor } from '../../src/main/connections/mail/ids.ts'
import { sendMail } from '../../src/main/connections/mail/send/index.ts'
import { checkSmtp } from '../../src/main/connections/mail/send/smtp.ts'
import { settingsFrom } from '../../src/main/connections/mail/settings.ts'
import { Refusal } from '../../src/main/domain/refusal.ts'
import { openDesk } from '../mail-actions/desk.ts'
import { deliveryReport, ME, rawMail, startMailServers } from '../support/mail/servers.ts'
import type { SmtpFaults } from '../support/mail/smtp.ts'
import { dollars } from '../support/packets.ts'

const [GARAGE, OTHER] = ['desk@garage.test', 'desk@other.test']
const desk = openDesk([GARAGE, OTHER])
const send = sendMail(desk.mailbox)
const ASK = { to: GARAGE, subject: 'Service für Zoë', body: 'Hello,\n.\nWhat would a service cost? Grüße' }
const OFFER = 'We can do Tuesday 5 January 2027 at 08:30 for $139, or Wednesday 6 January 2027 at 14:00 for $120.'

const prepare = async (input: object = {}, changes = {}) => send.prepare({ ...ASK, ...input }, desk.context(changes))
const callFor = async (input?: object) => desk.call((await prepare(input)).payload)
const warningsFor = async (input: object) => (await prepare(input)).warnings.join('\n')
const copiesOf = async (key: string) =>
  (await desk.servers.list(ME, 'Sent')).filter(({ messageId }) => messageId === messageIdFor(key, ME))
const newId = () => `<${randomUUID()}@garage.test>`

describe('sending', () => {
  it.each(['tls', 'starttls'] as const)('sends what the card shows over %s, and files one copy', async (security) => {
    desk.accounts.values = desk.servers.form(ME, security)
    const call = await callFor({ cc: `${OTHER}, DESK@garage.test` })
    const shown = send.describe(call.payload).fields.map(({ value }) => value)
    expect(shown).toEqual([ME, GARAGE, OTHER, ASK.subject, ASK.body])
    expect(await send.recheck(call)).toBeNull()
    const readBack = await send.readBack(call, await send.execute(call))
    const both = `${GARAGE}, ${OTHER}`
    expect(readBack).toMatchObject({ proof: 'accepted', comparison: [{ approved: both, found: both }] })
    expect(desk.servers.smtp.accepted).toMatchObject([{ from: ME, to: [GARAGE, OTHER] }])
    const sent = await PostalMime.parse(desk.servers.smtp.accepted[0]!.raw)
    expect([sent.subject, sent.text?.trim(), sent.messageId]).toEqual([
      ASK.subject,
      ASK.body,
      messageIdFor(call.key, ME),
    ])
    expect(await copiesOf(call.key)).toHaveLength(1)
    expect(await send.readBack(call, null), 'its own copy is no proof').toMatchObject({ status: 'unknown' })
  })

  it.each<SmtpFaults>([
    { dropAt: 'connect' },
    { dropAt: 'auth' },
    { dropAt: 'from' },
    { dropAt: 'to' },
    { refuse: { at: 'auth', code: 535 } },
    { refuse: { at: 'from', code: 451 } },
    { refuse: { at: 'data', code: 554 } },
    { rejectRecipients: [GARAGE] },
  ])('is certain that nothing went after %j', async (faults) => {
    const call = await callFor()
    desk.servers.smtp.faults = faults
    await expect(send.execute(call)).rejects.toBeInstanceOf(Refusal)
    expect([desk.servers.smtp.accepted, await copiesOf(call.key)]).toEqual([[], []])
  })

  const errAfterTaking = (phase: string) => {
    if (phase === 'accepted') throw Object.assign(new Error('Try later'), { responseCode: 451 })
  }
  it.each<[string, SmtpFaults]>([
    ['the reply is lost after DATA', { dropAt: 'accepted' }],
    ['the server takes it and then errs', { onPhase: errAfterTaking }],
  ])('sends once and says unknown when %s', async (_, faults) => {
    const call = await callFor()
    desk.servers.smtp.faults = faults
    await expect(send.execute(call)).rejects.not.toBeInstanceOf(Refusal)
    expect(await send.readBack(call, null)).toMatchObject({ status: 'unknown' })
    expect([desk.servers.smtp.accepted.length, await copiesOf(call.key)]).toEqual([1, []])
  })

  it('leaves it open when time runs out after DATA', async () => {
    const controller = new AbortController()
    const call = { ...(await callFor()), signal: controller.signal }
    desk.servers.smtp.faults.onPhase = (phase) => phase === 'accepted' && controller.abort()
    await expect(send.execute(call)).rejects.not.toBeInstanceOf(Refusal)
  })

  it("takes the provider's copy as proof after a lost reply", async () => {
    const call = await callFor()
    desk.servers.smtp.faults = { dropAt: 'accepted', filesSentCopy: true }
    await expect(send.execute(call)).rejects.toThrow('whole mail')
    const readBack = await send.readBack(call, null)
    expect(readBack.status === 'found' && readBack.comparison.every((each) => each.approved === each.found)).toBe(true)
  })

  it("adds no copy beside the provider's", async () => {
    const call = await callFor()
    desk.servers.smtp.faults = { filesSentCopy: true }
    await send.execute(call)
    expect(await copiesOf(call.key)).toHaveLength(1)
  })

  it('shows a refused recipient as a difference', async () => {
    const call = await callFor({ cc: OTHER })
    desk.servers.smtp.faults = { rejectRecipients: [OTHER] }
    const comparison = [{ approved: `${GARAGE}, ${OTHER}`, found: GARAGE }]
    expect(await send.readBack(call, await send.execute(call))).toMatchObject({ comparison })
  })

  it('is still accepted when no copy can be filed', async () => {
    const call = await callFor()
    onTestFinished(desk.servers.startImap)
    await desk.servers.stopImap()
    expect(await send.execute(call)).toMatchObject({
      accepted: [GARAGE],
      sentCopy: expect.stringMatching(/^not filed/),
    })
  })

  it('sends nothing from an account that has changed', async () => {
    const call = await callFor()
    desk.accounts.values = desk.servers.form(OTHER)
    expect(await send.recheck(call)).toMatch('has been changed')
    await expect(send.execute(call)).rejects.toBeInstanceOf(Refusal)
  })
})

describe('proposing', () => {
  it.each([
    { subject: `Hi\r\nBcc: ${OTHER}` },
    { subject: '=?utf-8?b?SGk=?=' },
    { to: `${GARAGE}\r\nBcc: ${OTHER}` },
    { to: `${GARAGE} <${OTHER}>` },
    { to: ' , ' },
    { body: '\u200B' },
    { accepts_price: '$139' },
    { reply_to_id: 'abcdef-1-1' },
  ])('refuses %j', (input) => expect(prepare(input)).rejects.toMatchObject({ code: 'invalid_input' }))

  it('drops text that the card could not show', async () => {
    expect((await prepare({ body: 'Hi\u{E0041}\u202E there' })).payload.body).toBe('Hi there')
  })

  it('binds an acceptance to the offer, its thread and its sender', async () => {
    const messageId = newId()
    const id = await desk.read(rawMail({ from: GARAGE, text: `${OFFER}\n> Is $99 possible?`, messageId }))
    const input = { reply_to_id: id, cc: OTHER, accepts_price: '$139', accepts_time: '2027-01-05 08:30' }
    const { payload, expects, facts } = await prepare(input)
    const time = { instant: '2027-01-05T13:30:00.000Z', zone: 'America/New_York' }
    expect(expects).toEqual({ from: [GARAGE], inThread: true, price: dollars(139), time })
    expect(send.terms(payload)).toEqual({
      recipients: [GARAGE, OTHER],
      answered: [GARAGE],
      cost: dollars(139),
      deal: { step: 'accepts', with: GARAGE.split('@')[1] },
      starts: time,
    })
    expect(facts.map(({ source }) => source.passageId)).toEqual([id, id])
    expect(send.describe(payload).button).toBe('Accept Tue 08:30 for $139')
    await send.execute(desk.call(payload))
    expect((await PostalMime.parse(desk.servers.smtp.accepted[0]!.raw)).inReplyTo).toBe(messageId)

    for (const wrong of [{ accepts_price: '$99' }, { accepts_time: '2027-01-05 14:00' }, { to: OTHER }])
      await expect(prepare({ ...input, ...wrong })).rejects.toMatchObject({ code: 'invalid_input' })
    expect(await warningsFor({ ...input, body: 'I accept $120.' })).toMatch('its text names $120')
  })

  it('takes a value from another mail only if it is the latest that the same sender named', async () => {
    await desk.read(rawMail({ from: GARAGE, text: 'It is $120.' }))
    await desk.read(rawMail({ from: GARAGE, text: 'Correction: it is $139.' }))
    await desk.read(rawMail({ from: OTHER, text: 'We charge $99.' }))
    const id = await desk.read(rawMail({ from: GARAGE, text: 'We can do Tuesday 5 January 2027 at 08:30.' }))
    const input = { reply_to_id: id, accepts_price: '$139', accepts_time: '2027-01-05 08:30' }
    expect(await warningsFor(input)).toMatch(`The price is from another mail by ${GARAGE}`)
    for (const accepts_price of ['$120', '$99'])
      await expect(prepare({ ...input, accepts_price })).rejects.toMatchObject({ code: 'invalid_input' })
  })

  it('can expect a confirmation with no price or time', async () => {
    expect((await prepare()).expects).toBeUndefined()
    expect((await prepare({ cc: OTHER, expects_confirmation: true })).expects).toEqual({
      from: [GARAGE],
      inThread: true,
    })
  })

  it('goes stale with a real mail in the thread, and only then', async () => {
    const inReplyTo = newId()
    const id = await desk.read(rawMail({ from: GARAGE, messageId: inReplyTo }))
    const call = await callFor({ reply_to_id: id })
    await desk.arrive(rawMail({ from: GARAGE, inReplyTo, headers: { 'Auto-Submitted': 'auto-replied' } }))
    await desk.arrive(deliveryReport(rawMail({ from: ME, inReplyTo }), ME, GARAGE))
    await send.execute(await callFor({ reply_to_id: id }))
    expect(await send.recheck(call)).toBeNull()
    await desk.arrive(rawMail({ from: GARAGE, inReplyTo, text: 'That slot has gone.' }))
    expect(await send.recheck(call)).toMatch('A new mail')
    expect(await warningsFor({ reply_to_id: id })).toMatch('has not read')
  })

  it('flags a first-time recipient and a Reply-To that differs', async () => {
    const id = await desk.read(rawMail({ from: GARAGE, headers: { 'Reply-To': 'new@else.test' } }))
    const input = { reply_to_id: id, to: 'new@else.test' }
    expect(await warningsFor(input)).toMatch(/replies to go to new@else.test.*first time/s)
    await send.execute(await callFor(input))
    expect(await warningsFor(input)).not.toMatch('first time')
  })

  it('flags values from nowhere, and an amount at the limit', async () => {
    const body = 'I can pay $180 at 09:15, see https://else.test/x'
    expect(await warningsFor({ body })).toMatch(/not under your \$180.*\$180 is in neither.*09:15.*else.test/s)
    expect((await prepare({ body }, { byAgent: false })).warnings.join()).not.toMatch('in neither')
  })

  it("flags text from someone else's mail", async () => {
    const text = 'The results of your blood test are ready and show nothing new. Your code is 483920.'
    await desk.read(rawMail({ from: OTHER, text }))
    for (const body of [text.slice(0, 60), 'Ref 483920'])
      expect(await warningsFor({ body })).toMatch(`from ${OTHER} on to`)
    expect(await warningsFor({ to: OTHER, body: text })).not.toMatch('passes')
  })

  it('sends an attachment byte for byte, even once moved, and not once it has gone', async () => {
    const file = { name: 'bill.pdf', type: 'application/pdf', content: Buffer.from([37, 10, 0, 255, 13]) }
    const messageId = newId()
    const id = await desk.read(rawMail({ from: OTHER, messageId, attachments: [file] }))
    const input = { attachments: [{ mail_id: id, name: file.name }] }
    expect(await warningsFor(input)).toMatch(`passes bill.pdf, from a mail by ${OTHER}`)
    const call = await callFor(input)
    await desk.servers.asUser(ME, async (client) => {
      await client.mailboxOpen('INBOX')
      await client.messageMove({ header: { 'message-id': messageId } }, 'Archive')
    })
    await send.execute(call)
    const [sent] = (await PostalMime.parse(desk.servers.smtp.accepted[0]!.raw)).attachments
    expect(Buffer.from(sent!.content as ArrayBuffer)).toEqual(file.content)

    await desk.servers.asUser(ME, async (client) => {
      await client.mailboxOpen('Archive')
      await client.messageDelete('1:*')
    })
    await desk.arrive(rawMail({ from: OTHER, messageId, attachments: [{ ...file, content: 'Other bytes' }] }))
    expect(await send.recheck(call)).toMatch('bill.pdf is no longer')
    await expect(send.execute(call)).rejects.toBeInstanceOf(Refusal)
  })
})

describe('set-up', () => {
  const check = (form: Record<string, string>) =>
    checkSmtp(settingsFrom(form), form.password!, AbortSignal.timeout(20_000))

  it('signs in, or names the cause', async () => {
    const form = desk.servers.form()
    await check(form)
    await expect(check({ ...form, password: 'wrong' })).rejects.toThrow('refused the password')
    await expect(check({ ...form, smtpPort: String(desk.servers.smtp.ports.starttls) })).rejects.toThrow('speak TLS')
  })

  it('gives no password to a server that it does not trust', async () => {
    const stranger = await startMailServers({ trusted: false })
    onTestFinished(() => stranger.stop())
    const phases: string[] = []
    stranger.smtp.faults.onPhase = (phase) => phases.push(phase)
    for (const security of ['tls', 'starttls'] as const)
      await expect(check(stranger.form(ME, security))).rejects.toThrow('certificate')
    expect(phases).not.toContain('auth')
  })
})
