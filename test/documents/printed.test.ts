import { deflateSync } from 'node:zlib'
import { describe, expect, it } from 'vitest'
import { readStatements } from '../../src/main/connections/documents/statement/statements.ts'
import { entriesOf } from '../support/app.ts'
import { desk } from './desk.ts'
import { pdfOf } from './samples.ts'

const LEFT = [20, 90, 330, 410, 490]

/** A page for each text, whose cells are parted by "|". They are drawn last to first, as a PDF may have them. */
function printed(...pages: string[]) {
  const drawn = (page: string) =>
    page
      .split('\n')
      .flatMap((line, row) =>
        line.split('|').map((cell, column) => `BT /F1 9 Tf ${LEFT[column]} ${800 - row * 12} Td (${cell}) Tj ET`),
      )
  return pdfOf(pages.map((page) => deflateSync(drawn(page).toReversed().join('\n'))))
}

async function read(...pages: string[]) {
  const { entries } = await readStatements([{ id: 'a.pdf', bytes: new Uint8Array(printed(...pages)) }], {})
  return entries.map(({ date, payee, minor }) => `${date} ${payee} ${minor}`)
}

const HEADER = 'Date|Description|Money out|Money in|Balance'
const FIRST = `1 Dec - 5 Jan 2027\n${HEADER}\n1 Dec|Start balance|||2,000.00\n14 Dec|Tunes|4.50\n|Ref A\n|Rent|1,250.00||745.50`
const SECOND = `${HEADER}\n4 Jan|Acme||2,000.10|2,745.60\n|Total|1,254.50|2,000.10\n\n|Fee if overdrawn|5.00`
const ENTRIES = ['2026-12-14 Tunes Ref A -450', '2026-12-14 Rent -125000', '2027-01-04 Acme 200010']

describe('a statement in a PDF', () => {
  it.each(
    Object.entries({
      'with no years, and each day’s date and balance once': [FIRST, SECOND],
      'with no header on its second page': [FIRST, SECOND.replace(HEADER, '')],
      'with the amount on an entry’s last line': [
        `${HEADER}\n30 Nov 26|Balance brought forward|||2,000.00\n14 Dec 26|Tunes\n|Ref A|4.50\n|Rent\n||1,250.00||745.50\n4 Jan 27|Acme||2,000.10|2,745.60`,
      ],
      'with a heading that is not known': [FIRST, SECOND].map((page) => page.replace('Description', 'What it was')),
      'newest first': [
        'Date|Description|(GBP) Amount|(GBP) Balance\n01/04/2027|Acme|2,000.10|2,745.60\n12/14/2026|Rent|-1,250.00|745.50\n12/14/2026|Tunes|-4.50|1,995.50\n|Ref A',
      ],
    }),
  )('is read %s', async (_how, pages) => expect(await read(...pages)).toEqual(ENTRIES))

  it.each([
    ['don’t add up', [FIRST.replace('4.50', '4.60'), SECOND]],
    ['don’t add up', [FIRST, SECOND.replace('||2,000.10', '|2,000.10|')]],
    ['don’t add up', [FIRST, `${HEADER}\n4 Jan|Shop|9.00`]],
    ['have no year', [FIRST.replace('2027', ''), SECOND]],
    ['running balance', ['Date|Description|Amount\n12/14/2026|Tunes|4.50']],
    ['may be a scan', ['']],
  ])('is refused, with what to do, rather than summed wrongly: %s', async (cause, pages) => {
    await expect(read(...pages)).rejects.toThrow(new RegExp(`${cause}.*Download it from the bank as CSV`))
  })

  it('gives its subscriptions, with their pages', async () => {
    const { run } = await desk({
      'a.pdf': printed(...[1, 2, 3].map((month) => `${HEADER}\n2026-0${month}-03|Tunes|$5.00||$${50 - month * 5}.00`)),
    })
    const view = await run([{ tool: 'find_recurring', input: { files: ['a.pdf'] } }])
    expect(entriesOf(view, 'evidence')[0]!.passages).toMatchObject([
      { place: 'pages 1, 2, 3', text: expect.stringMatching(/Tunes: \$5 monthly.*a\.pdf, page 1: 3 Jan 2026/s) },
    ])
  })
})
