import { describe, expect, it } from 'vitest'
import { readStatements } from '../../src/main/connections/documents/statement/statements.ts'
import { recurring, totals } from '../../src/main/connections/documents/tasks.ts'
import { longStatement, STATEMENT } from './samples.ts'

const files = (...contents: (string | Uint8Array)[]) =>
  contents.map((content, index) => ({ id: `${'abc'[index]}.csv`, bytes: Buffer.from(content) }))
const read = (content: string | Uint8Array, told = {}) => readStatements(files(content), told)
const plain = ({ entries }) => entries.map(({ date, payee, minor }) => `${date} ${payee} ${minor}`)

const CLEAN = 'Date,Description,Amount\n2026-03-04,Café,-4.50\n2026-03-13,Rent,-1250.00\n2026-03-25,Pay,2000.10'
const ENTRIES = ['2026-03-04 Café -450', '2026-03-13 Rent -125000', '2026-03-25 Pay 200010']

describe('a statement as banks export it', () => {
  it.each(
    Object.entries({
      clean: CLEAN,
      'byte order mark': `\uFEFF${CLEAN}`,
      'UTF-16 with tabs': Buffer.from(`\uFEFF${CLEAN.replaceAll(',', '\t')}`, 'utf16le'),
      'Windows-1252': Buffer.from(CLEAN, 'latin1'),
      'full-width digits': CLEAN.replace('2026', '２０２６'),
      'sep= line': `sep=|\r\n${CLEAN.replaceAll(',', '|')}`,
      'German, with preamble and footer':
        'Konto;DE02 1203\nKontostand vom 31.03.2026:;745,60 EUR\n\nBuchungstag;Wertstellung;Zahlungsempfänger*in;Betrag (€)\n' +
        '25.03.26;26.03.26;Pay;2.000,10\n13.03.26;14.03.26;Rent;-1.250\n04.03.26;05.03.26;Café;-4,5\n;;Endsaldo;745,60',
      'French, two columns':
        'Date opération;Libellé;Débit euros;Crédit euros\n4 mars 2026;Café;4,50;\n13 mars 2026;Rent;1 250,00;\n25 mars 2026;Pay;;2 000,10',
      'Dutch, with Af and Bij':
        'Datum;Naam / Omschrijving;Af Bij;Bedrag (EUR)\n20260304;Café;Af;4,50\n20260313;Rent;Af;1250,00\n20260325;Pay;Bij;2000,10',
      'Spanish, trailing minus':
        'Fecha;Concepto;Importe\n04/03/2026;Café;4,50-\n13/03/2026;Rent;1.250,00-\n25/03/2026;Pay;2.000,10',
      'month first, brackets and an opening balance':
        'Date,Description,Amount\n03/01/2026,Opening balance,$900.00\n03/04/2026,Café,($4.50)\n03/13/2026,Rent,"$(1,250.00)"\n3/25/26,Pay,"$2,000.10"',
      'DR and CR':
        'Date,Narrative,Amount\n04-Mar-26,Café,4.50 DR\n13-Mar-26,Rent,"1,250.00Dr"\n25-Mar-26,Pay,2000.10 CR',
      'only CR':
        'Date,Narrative,Amount\n"Mar 4, 2026",Café,£4.50\n"Mar 13, 2026",Rent,£1250\n"Mar 25, 2026",Pay,£2000.10 CR',
      'negative debits and dashes':
        'Date,Name,Money Out,Money In\n2026-03-04 09:10:11,Café,-4.50,-\n2026-03-13T23:00:00Z,Rent,−1250.00,0.00\n2026/03/25,Pay,,+2000.10',
      'no header': CLEAN.replace(/.*\n/, ''),
      'no header, with a balance':
        '04/03/2026,77,-4.50,Café,95.50\n13/03/2026,78,-1250.00,Rent,-1154.50\n25/03/2026,79,2000.10,Pay,845.60',
      'no header, two columns':
        '03/04/2026,Café,4.50,,95.50\n03/13/2026,Rent,1250.00,,-1154.50\n03/25/2026,Pay,,2000.10,845.60',
      'a declined payment':
        'Date,Description,Amount,State\n2026-03-04,Café,-4.50,COMPLETED\n2026-03-13,Rent,-1250,DECLINED\n2026-03-13,Rent,-1250,COMPLETED\n2026-03-25,Pay,2000.10,COMPLETED',
    }),
  )('%s', async (_name, content) => {
    const statement = await read(content)
    expect([plain(statement), statement.unread]).toEqual([ENTRIES, []])
  })

  it('says so when it assumed a code page, and reads its euro sign', async () => {
    const { entries, notes } = await read(Buffer.from('Date;Name;Amount\n2026-03-04;Caf\xe9;-4,50 \x80', 'latin1'))
    expect([entries[0]!.currency, notes]).toEqual(['EUR', [expect.stringContaining('Western European')]])
  })

  it.each([
    ['could be 4 Mar 2026 or 3 Apr 2026', 'Date,Name,Amount\n04/03/2026,A,-1.00\n05/04/2026,B,-2.00'],
    ['row 2 has the day first, and “03/14/2026” in row 3', 'Date,Name,Amount\n13/03/2026,A,-1\n03/14/2026,B,-2'],
    ['may have its year first', 'Date,Name,Amount\n26-03-04,A,-1\n26-03-19,B,-2'],
    ['as on a credit card', 'Date,Name,Amount\n2026-03-04,A,1\n2026-03-05,B,2\n2026-03-06,Thanks,-3'],
    ['two columns of amounts', 'Date,Name,Amount (USD),Amount (EUR)\n2026-03-04,A,-1,-2'],
    ['Columns 3 and 4 hold amounts', '2026-03-04,A,-1.00,-7.00\n2026-03-05,B,-2.00,-3.00'],
    ['quotation mark in row 2', 'Date,Name,Amount\n2026-03-04,"A,-1\n2026-03-05,B,-2'],
    ['no column of dates', 'Name,Age\nA,3'],
    ['lists no entries', 'Date,Name,Amount'],
    ['is empty', '\n'],
    ['more than 1000 columns', ','.repeat(2000)],
  ])('is refused with its cause: %s', async (cause, content) => {
    await expect(read(content)).rejects.toMatchObject({
      code: 'invalid_input',
      message: expect.stringContaining(cause),
    })
  })

  it('is refused past its limits', async () => {
    await expect(read(longStatement(100_001))).rejects.toThrow('more than 100,000 rows')
    await expect(read(Buffer.alloc(11 * 2 ** 20, 'a'))).rejects.toThrow('larger than 10 MB')
  })

  it('takes what it is told only where the file leaves it open, and says that it did', async () => {
    const told = { date_order: 'month first', payments_are: 'positive' }
    const open = await read('Date,Name,Amount\n04/03/2026,A,1\n04/04/2026,B,2\n04/05/2026,Thanks,-3', told)
    expect(plain(open)).toEqual(['2026-04-03 A -100', '2026-04-04 B -200', '2026-04-05 Thanks 300'])
    expect(open.notes.join()).toMatch(/read month first.*positive amounts were read as payments/)
    expect(plain(await read('Date,Name,Amount\n04/03/2026,A,1 DR\n13/03/2026,B,2 CR', told))).toEqual([
      '2026-03-04 A -100',
      '2026-03-13 B 200',
    ])
  })

  it('names each row that it does not count', async () => {
    const rows = [
      '2026-02-30,A,-1',
      ',B,-2',
      '2026-03-05,C,',
      '2026-03-05,D,-1,50',
      '2026-03-05,E,-1.005.0',
      '2026-03-05,F,--3',
      'Total,,746',
      '2026-03-26,Total,-9',
      '2026-03-31,Total,737',
    ]
    const statement = await read([CLEAN, ...rows].join('\n'))
    expect(plain(statement)).toEqual([...ENTRIES, '2026-03-26 Total -900'])
    expect(statement.notes).toEqual([
      'a.csv: 6 rows could not be read and are in no figure: rows 5, 6, 7, 8, 9, 10.',
      'a.csv: Not counted, as a total or a balance: rows 11, 13.',
    ])
  })
})

describe('totals', () => {
  const total = async (asked, ...contents: string[]) => (await totals(files(...contents), asked)).shown

  it('are exact, and kept apart by currency', async () => {
    const content = `Date,Name,Amount,Currency\n${'2026-03-04,A,-0.10,EUR\n'.repeat(3)}2026-03-05,B,-500,JPY\n2026-03-06,C,0.20,EUR`
    expect((await total({}, content)).summary).toContain('€0.30 out, €0.20 in, net -€0.10 (4 rows); ¥500 out (1 row)')
  })

  it('name no currency that the file does not', async () => {
    expect((await total({}, CLEAN)).summary).toContain(': 1,254.50 out, 2,000.10 in')
    expect((await total({}, `Currency:,GBP\n${CLEAN}`)).summary).toContain(': £1,254.50 out')
  })

  it('can be narrowed and grouped', async () => {
    const asked = { payees: ['cafe muller', 'STREAMLY'], since: '2026-10-03', until: '2026-11-21', by: 'month' }
    expect((await total(asked, STATEMENT)).lines).toEqual([
      '2026-11: €23.19 out (2 rows)',
      '2026-10: €12.99 out (1 row)',
    ])
    expect((await total({ by: 'payee' }, STATEMENT)).lines).toContain('Streamly 7001: €57.96 out (4 rows)')
  })

  it('count once what two exports both hold', async () => {
    const shown = await total({}, CLEAN, `${CLEAN}\n2026-03-04,Café,-4.50`)
    expect(shown.summary).toContain('1,259.00 out')
    expect(shown.warnings).toEqual(['b.csv: Counted once, as another file has the same: rows 2, 3, 4.'])
  })
})

describe('recurring payments', () => {
  const monthly = (payee: string, day: string, amounts: number[]) =>
    amounts.map((amount, month) => `2026-0${month + 1}-${day},${payee},-${amount}`)
  async function found(...rows: string[]) {
    const { shown } = await recurring(files(['Date,Name,Amount (USD)', ...rows].join('\n')), {})
    return (shown.lines as string[]).map((line) => line.replace(/; [^;]*last on.*/, ''))
  }

  it('tells apart two subscriptions and a purchase at one payee, through a change of price', async () => {
    const rows = [
      ...monthly('Store', '03', [3, 3, 3, 3, 3]),
      ...monthly('Store', '17', [10, 10, 10, 12, 12]),
      '2026-02-09,Store,-499',
    ]
    expect(await found(...rows)).toEqual([
      'Store: $12 monthly; $144 a year; up from $10 on 17 Apr 2026',
      'Store: $3 monthly; $36 a year',
    ])
  })

  it('finds two at one price', async () => {
    expect(await found(...monthly('Gym', '03', [9, 9, 9]), ...monthly('Gym', '05', [9, 9, 9]))).toHaveLength(2)
  })

  it('averages a bill that varies', async () => {
    expect(await found(...monthly('Power', '28', [50, 61, 42]))).toEqual([
      'Power: about $51 monthly; about $612 a year; the amount varies',
    ])
  })

  it('knows a payee through the bank’s own words, a missed month and a yearly rise', async () => {
    const rows = ['01-31', '03-02', '03-31', '05-29', '06-30'].map(
      (day) => `2026-${day},CARD PAYMENT TO TUNES ON ${day} REF 9X${day},-5`,
    )
    expect(await found(...rows, '2025-02-01,Domain,-20', '2026-02-02,Domain,-22')).toEqual([
      expect.stringContaining('$5 monthly; $60 a year'),
      'Domain: $22 yearly; up from $20 on 2 Feb 2026',
    ])
  })

  it('takes neither shopping nor pay for one', async () => {
    const coffees = ['01-02', '01-05', '01-06', '01-19', '02-05', '02-08'].map((day) => `2026-${day},Café,-3.50`)
    expect(
      await found(...coffees, ...monthly('Shop', '09', [20, 71]), '2026-01-25,Pay,90', '2026-02-25,Pay,90'),
    ).toEqual([])
  })
})
