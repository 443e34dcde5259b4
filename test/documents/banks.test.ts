// Each sample has the columns and spellings of one bank's export. The entries are made up.
import { describe, expect, it } from 'vitest'
import { readStatements } from '../../src/main/connections/documents/statement/statements.ts'
import { recurring } from '../../src/main/connections/documents/tasks.ts'

const western = (text: string) => Buffer.from(text, 'latin1')
const files = (content: string | Uint8Array) => [{ id: 'a.csv', bytes: Buffer.from(content) }]

/** Two payments and one credit, in the currency given. */
const BANKS: Record<string, [currency: string, content: string | Uint8Array]> = {
  'Chase checking': [
    'XXX',
    `Details,Posting Date,Description,Amount,Type,Balance,Check or Slip #
CREDIT,03/25/2026,"Acme",2000.10,ACH_CREDIT,2745.60,,
CHECK,03/13/2026,"Rent",-1250.00,CHECK_PAID,745.50,101,
DEBIT,03/04/2026,"Tunes",-4.50,DEBIT_CARD,1995.50,,`,
  ],
  'Chase card': [
    'XXX',
    `Transaction Date,Post Date,Description,Category,Type,Amount,Memo
03/25/2026,03/26/2026,Acme,,Payment,2000.10,
03/13/2026,03/15/2026,Rent,Home,Sale,-1250.00,
03/04/2026,03/05/2026,Tunes,Entertainment,Sale,-4.50,`,
  ],
  'Bank of America': [
    'XXX',
    `Description,,Summary Amt.
Beginning balance as of 03/01/2026,,"2,000.00"
Total credits,,"2,000.10"
Total debits,,"-1,254.50"
Ending balance as of 03/31/2026,,"2,745.60"

Date,Description,Amount,Running Bal.
03/01/2026,Beginning balance as of 03/01/2026,,"2,000.00"
03/04/2026,"Tunes","-4.50","1,995.50"
03/13/2026,"Rent","-1,250.00","745.50"
03/25/2026,"Acme","2,000.10","2,745.60"`,
  ],
  'Wells Fargo': [
    'XXX',
    `"03/25/2026","2000.10","*","","Acme"
"03/13/2026","-1250.00","*","101","Rent"
"03/04/2026","-4.50","*","","Tunes"`,
  ],
  'Capital One card': [
    'XXX',
    `Transaction Date,Posted Date,Card No.,Description,Category,Debit,Credit
2026-03-25,2026-03-25,1234,Acme,Payment/Credit,,2000.10
2026-03-13,2026-03-14,1234,Rent,Other,1250.00,
2026-03-04,2026-03-05,1234,Tunes,Internet,4.50,`,
  ],
  Citi: [
    'XXX',
    `Status,Date,Description,Debit,Credit
Cleared,03/25/2026,"Acme",,-2000.10
Cleared,03/13/2026,"Rent",1250.00,
Cleared,03/04/2026,"Tunes",4.50,`,
  ],
  'Apple Card': [
    'USD',
    `Transaction Date,Clearing Date,Description,Merchant,Category,Type,Amount (USD),Purchased By
03/25/2026,03/25/2026,"ACH DEPOSIT","Acme","Payment","Payment","-2000.10","A"
03/13/2026,03/14/2026,"RENT 1 MAIN ST","Rent","Other","Purchase","1250.00","A"
03/04/2026,03/05/2026,"TUNES 2 MAIN ST","Tunes","Other","Purchase","4.50","A"`,
  ],
  Barclays: [
    'XXX',
    `Number,Date,Account,Amount,Subcategory,Memo
\t,25/03/2026,20-00-00 12345678,2000.10,Counter Credit,Acme
0,13/03/2026,20-00-00 12345678,-1250.00,Standing Order,Rent      \t
0,04/03/2026,20-00-00 12345678,-4.50,Card Purchase,Tunes`,
  ],
  Nationwide: [
    'GBP',
    western(`"Account Name:","FlexAccount ****1234"
"Account Balance:","£2745.60"

"Date","Transaction type","Description","Paid out","Paid in","Balance"
"04 Mar 2026","Visa purchase","Tunes","£4.50","","£1995.50"
"13 Mar 2026","Standing order","Rent","£1250.00","","£745.50"
"25 Mar 2026","Bank credit","Acme","","£2000.10","£2745.60"`),
  ],
  Monzo: [
    'GBP',
    `Transaction ID,Date,Time,Type,Name,Emoji,Category,Amount,Currency,Local amount,Local currency,Notes and #tags,Address,Receipt,Description,Category split,Money Out,Money In
tx_1,04/03/2026,09:10:11,Card payment,Tunes,🎵,Bills,-4.50,GBP,-5.99,USD,,,,TUNES.COM,,-4.50,
tx_2,13/03/2026,02:00:00,Faster payment,Rent,,Bills,-1250.00,GBP,-1250.00,GBP,,,,Flat,,-1250.00,
tx_3,25/03/2026,02:00:00,Bacs,Acme,,Income,2000.10,GBP,2000.10,GBP,,,,Pay,,,2000.10`,
  ],
  Revolut: [
    'EUR',
    `Type,Product,Started Date,Completed Date,Description,Amount,Fee,Currency,State,Balance
Card Payment,Current,2026-03-04 9:10:11,2026-03-05 10:00:00,Tunes,-4.5,0,EUR,COMPLETED,1995.5
Card Payment,Current,2026-03-06 09:10:11,,Hotel,-1,0,EUR,REVERTED,
Transfer,Current,2026-03-13 09:10:11,2026-03-13 09:10:12,Rent,-1250,0,EUR,COMPLETED,745.5
Topup,Current,2026-03-25 09:10:11,2026-03-25 09:10:12,Acme,2000.1,0,EUR,COMPLETED,2745.6`,
  ],
  'Wise statement': [
    'EUR',
    `"TransferWise ID",Date,Amount,Currency,Description,"Payment Reference","Running Balance","Exchange From","Exchange To","Exchange Rate","Payer Name","Payee Name","Payee Account Number",Merchant,"Total fees"
TRANSFER-3,25-03-2026,2000.10,EUR,Acme,,2745.60,,,,Acme,,,,0.00
TRANSFER-2,13-03-2026,-1250.00,EUR,Rent,,745.50,,,,,Rent,DE00,,0.50
CARD-1,04-03-2026,-4.50,EUR,"Card transaction of 4.50 EUR issued by Tunes",,1995.50,,,,,,,Tunes,0.00`,
  ],
  'Wise history': [
    'EUR',
    `ID,Status,Direction,"Created on","Finished on","Source fee amount","Source fee currency","Target fee amount","Target fee currency","Source name","Source amount (after fees)","Source currency","Target name","Target amount (after fees)","Target currency","Exchange rate",Reference
TRANSFER-3,COMPLETED,IN,"2026-03-25 10:00:00","2026-03-25 10:00:01",0.00,EUR,,,Acme,2000.1,EUR,Me,2000.1,EUR,1.0,
TRANSFER-2,COMPLETED,OUT,"2026-03-13 10:00:00","2026-03-13 10:00:01",0.00,EUR,,,Me,1250.0,EUR,Rent,1250.0,EUR,1.0,
BALANCE-9,COMPLETED,NEUTRAL,"2026-03-09 10:00:00","2026-03-09 10:00:01",0.00,EUR,,,Me,10.0,EUR,Me,11.0,USD,1.1,
CARD-1,COMPLETED,OUT,"2026-03-04 10:00:00","2026-03-04 10:00:01",0.00,EUR,,,Me,4.50,EUR,Tunes,4.99,USD,1.1,`,
  ],
  PayPal: [
    'USD',
    `\uFEFF"Date","Time","TimeZone","Name","Type","Status","Currency","Gross","Fee","Net","Balance","Balance Impact"
"03/03/2026","10:00:00","PST","Tunes","General Authorization","Pending","USD","-4.50","0.00","-4.50","0.00","Memo"
"03/04/2026","10:00:00","PST","Tunes","General Authorization","Completed","USD","-4.50","0.00","-4.50","0.00","Memo"
"03/04/2026","10:00:00","PST","Tunes","PreApproved Payment Bill User Payment","Completed","USD","-4.50","0.00","-4.50","-4.50","Debit"
"03/13/2026","10:00:00","PDT","Rent","General Payment","Completed","USD","-1,250.00","0.00","-1,250.00","-1,254.50","Debit"
"03/25/2026","10:00:00","PDT","Acme","General Payment","Completed","USD","2,000.10","0.00","2,000.10","745.60","Credit"`,
  ],
  'Cash App': [
    'USD',
    `Transaction ID,Date,Transaction Type,Currency,Amount,Fee,Net Amount,Status,Notes,Name of sender/receiver
a,2026-03-04 09:00:00 EST,Cash Card Debit,USD,-$4.50,$0,-$4.50,CARD CHARGED,Tunes,
b,2026-03-13 09:00:00 EDT,P2P,USD,"-$1,250.00",$0,"-$1,250.00",PAYMENT SENT,flat,Rent
c,2026-03-25 09:00:00 EDT,P2P,USD,"$2,000.10",$0,"$2,000.10",PAYMENT DEPOSITED,pay,Acme`,
  ],
  Sparkasse: [
    'EUR',
    western(`"Auftragskonto";"Buchungstag";"Valutadatum";"Buchungstext";"Verwendungszweck";"Lastschrift Ursprungsbetrag";"Beguenstigter/Zahlungspflichtiger";"Kontonummer/IBAN";"Betrag";"Waehrung";"Info"
"DE00";"25.03.26";"25.03.26";"LOHN GEHALT";"März";"";"Acme";"DE01";"2000,10";"EUR";"Umsatz gebucht"
"DE00";"13.03.26";"13.03.26";"DAUERAUFTRAG";"Wohnung";"";"Rent";"DE02";"-1250,00";"EUR";"Umsatz gebucht"
"DE00";"04.03.26";"04.03.26";"FOLGELASTSCHRIFT";"Abo";"";"Tunes";"DE03";"-4,50";"EUR";"Umsatz gebucht"`),
  ],
  DKB: [
    'EUR',
    `\uFEFF"Girokonto";"DE00"
""
"Kontostand vom 31.03.2026:";"2.745,60 €"
""
"Buchungsdatum";"Wertstellung";"Status";"Zahlungspflichtige*r";"Zahlungsempfänger*in";"Verwendungszweck";"Umsatztyp";"IBAN";"Betrag (€)"
"25.03.26";"25.03.26";"Gebucht";"Acme";"Me";"Lohn";"Eingang";"DE01";"2.000,1"
"13.03.26";"13.03.26";"Gebucht";"Me";"Rent";"Wohnung";"Ausgang";"DE02";"-1.250"
"04.03.26";"04.03.26";"Gebucht";"ISSUER";"Tunes";"VISA Debitkartenumsatz";"Ausgang";"DE03";"-4,5"`,
  ],
  ING: [
    'EUR',
    western(`Umsatzanzeige;Datei erstellt am: 31.03.2026 10:00

IBAN;DE00
Saldo;2.745,60;EUR

Buchung;Wertstellungsdatum;Auftraggeber/Empfänger;Buchungstext;Verwendungszweck;Saldo;Währung;Betrag;Währung
25.03.2026;25.03.2026;Acme;Gehalt/Rente;Lohn;2.745,60;EUR;2.000,10;EUR
13.03.2026;13.03.2026;Rent;Dauerauftrag;Wohnung;745,50;EUR;-1.250,00;EUR
04.03.2026;04.03.2026;Tunes;Lastschrift;Abo;1.995,50;EUR;-4,50;EUR`),
  ],
  'Crédit Agricole': [
    'EUR',
    western(`Téléchargement du 31/03/2026;

Solde au 31/03/2026 2\u00a0745,60

Date;Libellé;Débit euros;Crédit euros;
25/03/2026;"Acme

";;2\u00a0000,10;
13/03/2026;"Rent
";1\u00a0250,00;;
04/03/2026;"Tunes
";4,50;;`),
  ],
  'Société Générale': [
    'EUR',
    western(`="0000000000000000";01/03/2026;31/03/2026;3;31/03/2026;2745,60 EUR

Date de l'opération;Libellé;Détail de l'écriture;Montant de l'opération;Devise
25/03/2026;VIR RECU 123;Acme;2000,10;EUR
13/03/2026;PRELEVEMENT EUROPE;Rent;-1250,00;EUR
04/03/2026;CARTE X1234 03/03;Tunes;-4,50;EUR`),
  ],
  UBS: [
    'CHF',
    `Kontonummer:;0000 00000000.00A;
Bewertet in:;CHF;

Abschlussdatum;Abschlusszeit;Buchungsdatum;Valutadatum;Währung;Belastung;Gutschrift;Einzelbetrag;Saldo;Transaktions-Nr.;Beschreibung1;Beschreibung2;Beschreibung3;Fussnoten;
2026-03-25;;2026-03-25;2026-03-25;CHF;;2000.10;;2745.60;A3;"Acme";Gutschrift;;;
2026-03-13;;2026-03-13;2026-03-13;CHF;-1250.00;;;745.50;A2;"Rent";Dauerauftrag;;;
2026-03-04;09:10:11;2026-03-04;2026-03-04;CHF;-4.50;;;1995.50;A1;"Tunes";Zahlung Debitkarte;;;`,
  ],
  PostFinance: [
    'CHF',
    `Datum von:;="01.03.2026"
Währung:;="CHF"

Datum;Bewegungstyp;Avisierungstext;Gutschrift in CHF;Lastschrift in CHF;Label;Kategorie

25.03.2026;Buchung;"Acme";2000.1;;;Einkommen
13.03.2026;Buchung;"Rent";;-1250;;Wohnen
04.03.2026;Buchung;"Tunes";;-4.5;;Freizeit

Disclaimer:`,
  ],
  HDFC: [
    'XXX',
    `
  Date     ,Narration     ,Value Dat,Debit Amount       ,Credit Amount      ,Chq/Ref Number   ,Closing Balance
 04/03/26  ,Tunes         ,04/03/26 ,          4.50     ,          0.00     ,0000001          ,"1,01,995.50"
 13/03/26  ,Rent          ,13/03/26 ,       1250.00     ,          0.00     ,0000002          ,"1,00,745.50"
 25/03/26  ,Acme          ,25/03/26 ,          0.00     ,       2000.10     ,0000003          ,"1,02,745.60"`,
  ],
  SBI: [
    'XXX',
    `Txn Date\tValue Date\tDescription\tRef No./Cheque No.\t        Debit\tCredit\tBalance
4 Mar 2026\t5 Mar 2026\tTunes\t1\t4.50\t \t1,01,995.50
13 Mar 2026\t14 Mar 2026\tRent\t2\t1,250.00\t \t1,00,745.50
25 Mar 2026\t26 Mar 2026\tAcme\t3\t \t2,000.10\t1,02,745.60`,
  ],
  ICICI: [
    'INR',
    `S No.,Value Date,Transaction Date,Cheque Number,Transaction Remarks,Withdrawal Amount (INR ),Deposit Amount (INR ),Balance (INR )
1,04/03/2026,04/03/2026,-,Tunes,4.50,0.00,101995.50
2,13/03/2026,13/03/2026,-,Rent,1250.00,0.00,100745.50
3,25/03/2026,25/03/2026,-,Acme,0.00,2000.10,102745.60`,
  ],
}

const plain = ({ entries }) =>
  entries.map(({ date, payee, minor, currency }) => `${date} ${payee} ${minor} ${currency}`)
const read = (content: string | Uint8Array) => readStatements(files(content), {})

describe('the export of a bank', () => {
  it.each(Object.entries(BANKS))('%s', async (_bank, [currency, content]) => {
    const statement = await read(content)
    const entries = ['2026-03-04 Tunes -450', '2026-03-13 Rent -125000', '2026-03-25 Acme 200010']
    const payees = plain(statement).map((entry) => entry.replace(/ .*(Tunes|Rent|Acme).*(?= \S+ \S+$)/, ' $1'))
    expect([payees, statement.unread]).toEqual([entries.map((entry) => `${entry} ${currency}`), []])
  })

  it.each([
    ['Amex', 'AUTOPAY PAYMENT - THANK YOU'],
    ['Discover', 'DIRECTPAY FULL BALANCE'],
    ['Amex Germany', 'ZAHLUNG/ÜBERWEISUNG ERHALTEN BESTEN DANK'],
  ])('%s, whose charges are positive', async (_card, payment) => {
    const content = `Date,Description,Amount\n03/04/2026,Tunes,4.50\n03/13/2026,Shop,20.00\n03/25/2026,${payment},-24.50`
    expect((await read(content)).entries.map(({ minor }) => minor)).toEqual([-450, -2000, 2450])
  })

  it('a card with as many credits as charges', async () => {
    const content = 'Date,Description,Amount\n03/04/2026,Tunes,4.50\n03/25/2026,ONLINE PAYMENT - THANK YOU,-4.50'
    expect((await read(content)).entries.map(({ minor }) => minor)).toEqual([-450, 450])
  })

  it('a savings account, whose credits are not taken for payments', async () => {
    const content = `Date,Description,Amount,Balance\n${[3, 2, 1].map((month) => `2026-0${month}-28,Interest,5.00,${100 + month * 5}.00`).join('\n')}`
    await expect(read(content)).rejects.toThrow('does not say whether those are payments')
    const { entries } = await read(`${content}\n2026-04-01,Transfer,-9.00,106.00`)
    expect(entries.map(({ minor }) => minor)).toEqual([500, 500, 500, -900])
  })

  it('a card whose credits have a minus in a column of their own', async () => {
    const content = 'Date,Description,Debit,Credit\n2026-03-04,A,4.50,\n2026-03-05,B,,-9.00\n2026-03-06,C,,-2.00'
    expect((await read(content)).entries.map(({ minor }) => minor)).toEqual([-450, 900, 200])
  })

  it('counts a fee that is charged on top', async () => {
    const content = `Type,Started Date,Description,Amount,Fee,Currency,State
Charge,2026-03-04 09:10:11,Premium plan fee,0.00,7.99,EUR,COMPLETED
Card Payment,2026-03-05 09:10:11,Shop,-10.00,0.10,EUR,COMPLETED
Card Payment,2026-03-06 09:10:11,Kiosk,,0.00,EUR,COMPLETED`
    const { entries, unread } = await read(content)
    expect([entries.map(({ minor }) => minor), unread]).toMatchObject([[-799, -1010], [{ row: 4 }]])
  })

  it('in lakhs and in yen', async () => {
    expect(plain(await read('Date,Narration,Withdrawal Amt.,Deposit Amt.\n13/03/26,Car,"₹12,50,000.00",'))).toEqual([
      '2026-03-13 Car -125000000 INR',
    ])
    const mufg =
      '"日付","摘要","摘要内容","支払い金額","預かり金額","差引残高"\n"2026/3/4","カード","ＴＵＮＥＳ","1,080","","98,920"\n"2026/3/25","振込","ACME","","300,000","398,920"'
    expect(plain(await read(mufg))).toEqual(['2026-03-04 TUNES -108000 XXX', '2026-03-25 ACME 30000000 XXX'])
    expect(plain(await read('ご利用日,ご利用先,ご利用金額(円)\n20260304,TUNES,1080'))).toEqual([
      '2026-03-04 TUNES -1080 JPY',
    ])
  })

  it('with no known header does not take its balance for its amounts', async () => {
    const content = '2026/3/4,A,"1,080",,"1,098,920"\n2026/3/5,B,"2,000",,"1,096,920"\n2026/3/25,C,,"3,000","1,099,920"'
    expect((await read(content)).entries.map(({ minor }) => minor)).toEqual([-108000, -200000, 300000])
  })

  it('with an unknown heading for its payees says which column it took', async () => {
    const { entries, notes } = await read('Date,Ref,Wer,Amount\n2026-03-04,A1,Tunes,-1\n2026-03-05,A2,Films,-2')
    expect([entries[0]!.payee, notes]).toEqual(['Tunes', ['a.csv: Column 3 was read as the payee.']])
  })

  it('is not turned round by what was told of another file', async () => {
    const both = ['2026-03-04,A,1\n2026-03-05,B,2\n2026-03-06,C,-3', '2026-04-04,D,-4'].map((rows, id) => ({
      id: `${id}`,
      bytes: Buffer.from(`Date,Name,Amount\n${rows}`),
    }))
    const { entries } = await readStatements(both, { payments_are: 'positive' })
    expect(entries.map(({ minor }) => minor)).toEqual([-100, -200, 300, -400])
  })

  it('with a column of payments whose heading is not known is refused, and not read as the credits alone', async () => {
    await expect(
      read('Date,Text,Uitgaven,Credit\n2026-03-04,A,4.50,\n2026-03-05,B,,9.00\n2026-03-06,B,,9.00'),
    ).rejects.toThrow('header')
  })

  it('counts the same payment twice if it is in the statements of two accounts', async () => {
    const account = (other: string) =>
      Buffer.from(`Date,Name,Amount\n2026-03-01,${other},-1\n2026-03-04,Tunes,-4.50\n2026-03-09,${other},-2`)
    const { entries } = await readStatements(
      ['A', 'B'].map((id) => ({ id, bytes: account(id) })),
      {},
    )
    expect(entries).toHaveLength(6)
  })
})

describe('a subscription as a bank words it', () => {
  async function found(...rows: string[]) {
    const { shown } = await recurring(files(['Date,Name,Memo,Amount (USD)', ...rows].join('\n')), {})
    return (shown.lines as string[]).map((line) => line.replace(/; [^;]*last on.*/, ''))
  }
  const monthly = (names: string[], amount = '9.99', day = '03') =>
    names.map((name, month) => `2026-0${month + 1}-${day},${name},,-${amount}`)

  it.each([
    ['a code', ['Spotify P1A2B3C4D5 Stockholm', 'Spotify PFFEEDDCCB Stockholm', 'Spotify P9Z8Y7X6W5 Stockholm']],
    ['a reference after a star', ['Amazon Prime*AB1CD2EF3', 'Amazon Prime*ZXKQWPLM0', 'Amazon Prime*QWERTYUIO']],
    ['a town', ['NETFLIX.COM LOS GATOS CA', 'Netflix.com 866-579-7172 CA', 'NETFLIX.COM NETFLIX.COM CA']],
    ['a month', ['Beitrag Januar Fitwerk', 'Beitrag Februar Fitwerk', 'Beitrag März Fitwerk']],
  ])('is found though %s changes', async (_what, names) => {
    expect(await found(...monthly(names))).toEqual([expect.stringContaining('$9.99 monthly')])
  })

  it.each([
    'KAUF/DIENSTLEISTUNG VOM 01.03.2026 KARTEN NR. XXXX1234',
    'Card transaction of 9.99 USD issued by',
    'ORIG CO NAME:',
    'POS DEBIT VISA CHECK CARD 1234 POINT OF SALE WITHDRAWAL',
  ])('is told from others, and named, behind “%s”', async (words) => {
    const rows = [
      ...monthly(Array(3).fill(`${words} Tunes`)),
      ...monthly(Array(3).fill(`${words} Films`), '9.99', '17'),
    ]
    expect(await found(...rows)).toEqual([
      expect.stringMatching(/Tunes.*monthly/),
      expect.stringMatching(/Films.*monthly/),
    ])
  })

  it('is not made of different shops behind the same words', async () => {
    const shops = ['Bakery', 'Garage', 'Florist'].map(
      (shop, month) => `2026-0${month + 1}-03,KAUF/DIENSTLEISTUNG VOM KARTEN NR. ${shop},,-${20 + month}`,
    )
    expect(await found(...shops)).toEqual([])
  })

  it('is not made of three visits to a shop', async () => {
    expect(await found('2026-01-09,Shop,,-12.10', '2026-02-11,Shop,,-171.35', '2026-03-10,Shop,,-48.00')).toEqual([])
  })

  it('is not made of the weekly shopping', async () => {
    const days = ['01-03', '01-10', '01-17', '01-24', '01-31']
    expect(await found(...days.map((day, week) => `2026-${day},Grocer,,-${60 + week * 7}.1${week}`))).toEqual([])
  })

  it('is not made of the payments that have no payee', async () => {
    expect(await found('2026-01-09,,,-40', '2026-02-09,,,-50', '2026-03-09,,,-45')).toEqual([])
  })

  it('is found in two months beside another at the same payee', async () => {
    const rows = [
      ...monthly(['APPLE.COM/BILL', 'APPLE.COM/BILL'], '2.99'),
      ...monthly(['APPLE.COM/BILL', 'APPLE.COM/BILL'], '10.99', '20'),
    ]
    expect(await found(...rows)).toHaveLength(2)
  })

  it('is found once a year among purchases', async () => {
    const rows = [
      '2025-02-01,Store,,-139',
      '2025-05-09,Store,,-12.40',
      '2025-11-20,Store,,-80.15',
      '2026-02-01,Store,,-139',
    ]
    expect(await found(...rows)).toEqual(['Store: $139 yearly'])
  })

  it('is named by the seller if it is paid through PayPal', async () => {
    const rows = [1, 2, 3].map(
      (month) => `2026-0${month}-03,PayPal Europe S.a.r.l.,10${month} PP.12.PP Ihr Einkauf bei Tunes,-5`,
    )
    expect(await found(...rows)).toEqual([expect.stringMatching(/Tunes: \$5 monthly/)])
  })

  it('has stopped if the later months of its account lack it', async () => {
    const months = [1, 2, 3, 4, 5].map((month) => ({
      id: `${month}.csv`,
      bytes: Buffer.from(`Date,Name,Amount\n2026-0${month}-03,${month < 4 ? 'Tunes' : `Shop${month}`},-5`),
    }))
    expect((await recurring(months, {})).summary).toContain('Another 1 seemed to stop')
  })

  it('keeps a price that rose twice', async () => {
    const rows = [10, 10, 12, 12, 14].map((amount, month) => `2026-0${month + 1}-03,Films,,-${amount}`)
    expect(await found(...rows)).toEqual([expect.stringContaining('$14 monthly; $168 a year')])
  })

  it('has not stopped because another account’s statement goes on for longer', async () => {
    const card = ['Date,Name,Amount', '2026-01-03,Tunes,-5', '2026-02-03,Tunes,-5', '2026-03-03,Tunes,-5'].join('\n')
    const both = [card, 'Date,Name,Amount\n2026-01-01,Shop,-1\n2026-06-01,Kiosk,-2'].map((text, id) => ({
      id: `${id}.csv`,
      bytes: Buffer.from(text),
    }))
    expect((await recurring(both, {})).summary).toContain('1 recurring payment')
  })
})
