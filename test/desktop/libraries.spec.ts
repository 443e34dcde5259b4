// A library that is loaded on first use fails only then, so each is put to work in what was built.
import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect } from '@playwright/test'
import { mailsIn, propose, seedAccounts, test } from '../screens/real-world.ts'
import { JUNIPER } from '../support/garages.ts'
import { ME, rawMail } from '../support/mail/servers.ts'
import { ROOT, runJob } from './desktop.ts'

const PAGE = 'BT /F1 12 Tf 20 50 Td (Invoice total 4471) Tj ET'
const PDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>> endobj
4 0 obj <</Length ${PAGE.length}>> stream
${PAGE}
endstream endobj
5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
trailer <</Root 1 0 R>>
%%EOF`
const INVITATION = [
  'BEGIN:VCALENDAR',
  'VERSION:2.0',
  'BEGIN:VEVENT',
  'UID:1',
  'DTSTART:20300108T140000Z',
  'SUMMARY:Open day',
  'END:VEVENT',
  'END:VCALENDAR',
].join('\r\n')

for (const built of ['app', 'command line'])
  test(`the built ${built} reads PDF, HTML, invitations and recurrence, and checks DKIM`, async ({
    desktop,
    world,
  }) => {
    const headers = {
      'List-Unsubscribe': '<https://news.example/leave>',
      'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click',
    }
    const attachments = [
      { name: 'bill.pdf', type: 'application/pdf', content: PDF },
      { name: 'terms.html', type: 'text/html', content: '<p>Thirty <b>days</b></p>' },
      { name: 'invite.ics', type: 'text/calendar', content: INVITATION },
    ]
    await world.mail.deliver(ME, rawMail({ from: JUNIPER, headers, attachments }))
    await world.calendar.addEvent({
      title: 'Choir',
      start: '2024-01-01T12:00:00Z',
      end: '2024-01-01T13:00:00Z',
      lines: ['RRULE:FREQ=DAILY'],
    })
    world.model.script = ({ toolResults }) => {
      if (!toolResults[0]) return { tool: 'search_mail' }
      const { id } = mailsIn(toolResults[0])[0]!
      const turns = [
        { tool: 'read_mail', input: { id } },
        ...[1, 2, 3].map((number) => ({ tool: 'read_attachment', input: { id, number } })),
        { tool: 'list_events', input: { from: world.day, to: world.day } },
        propose([{ actions: [{ kind: 'mail.unsubscribe', input: { mail_id: id } }] }]),
      ]
      return turns[toolResults.length - 1] ?? { tool: 'finish', input: { result: 'nothing_to_do', words: 'Read.' } }
    }
    await seedAccounts(desktop.folder, world, async () => {})
    Object.assign(desktop.env, world.env)
    const packet = { ...world.packet, actions: ['mail.unsubscribe'] }
    if (built === 'app') await runJob(await desktop.launch(), packet)
    else {
      const file = join(desktop.folder, 'packet.json')
      writeFileSync(file, JSON.stringify(packet))
      await promisify(execFile)(process.execPath, [join(ROOT, 'out/main/cli.cjs'), 'run', file], { env: desktop.env })
    }
    expect(
      world.model.calls
        .at(-1)!
        .toolResults.slice(2)
        .map(({ text }) => text),
    ).toEqual(
      ['Invoice total 4471', 'Thirty days', 'Open day', 'Choir', 'no valid DKIM signature'].map((text) =>
        expect.stringContaining(text),
      ),
    )
  })
