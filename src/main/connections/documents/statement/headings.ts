// What banks call their columns, in English, German, French, Spanish, Italian, Dutch, Portuguese, Japanese and the Nordic languages.
import { currencyNamed } from '../../../domain/currency.ts'
import { Refusal } from '../../../domain/refusal.ts'
import { quote } from '../../../domain/text.ts'
import { NO_CURRENCY } from '../figures.ts'

/** Each list has the best name first. */
const NAMES = {
  date:
    'transaction date,trans date,txn date,tran date,date,created on,booking date,posting date,posted date,post date,date posted,started date,' +
    'completed date,buchungstag,buchungsdatum,buchung,datum,date operation,date d operation,date de l operation,日付,取引日,年月日,利用日,ご利用日,' +
    'date de comptabilisation,date comptable,dateop,fecha,fecha operacion,fecha de operacion,data,data operazione,' +
    'data contabile,data movimento,data lancamento,transactiedatum,boekdatum,dato,bokforingsdag,bokforingsdatum,' +
    'value date,wertstellung,valutadatum,date de valeur,fecha valor,data valuta',
  payee:
    'payee,merchant,merchant name,counterparty,counter party,partner name,beneficiary,name,target name,' +
    'name of sender receiver,description,transaction remarks,' +
    'transaction description,narrative,narration,particulars,zahlungsempfanger in,zahlungsempfanger,empfanger,' +
    'beguenstigter zahlungspflichtiger,begunstigter zahlungspflichtiger,begunstigter auftraggeber,' +
    'auftraggeber empfanger,name zahlungsbeteiligter,beschreibung,beschreibung1,avisierungstext,' +
    'detail de l ecriture,libelle,libelle operation,label,concepto,' +
    'descripcion,descrizione,descricao,naam omschrijving,naam tegenpartij,naam,beskrivning,beskrivelse,tekst,text,' +
    '摘要内容,お取引内容,お取り扱い内容,ご利用先,利用店名 商品名,内容,摘要',
  payer: 'payer,payer name,source name,zahlungspflichtige r',
  details:
    'description,transaction description,memo,payment type and details,details,transaction details,reference,payment reference,' +
    'verwendungszweck,buchungstext,causale,omschrijving,mededelingen,historico,transaction,notes,摘要',
  amount:
    'amount,transaction amount,billing amount,betrag,umsatz,montant,importe,monto,importo,bedrag,transactiebedrag,' +
    'valor,montante,belopp,beløp,beløb,gross,brutto,value,montant de l operation,source amount after fees,利用金額,ご利用金額',
  debit:
    'debit,debits,debit amount,paid out,money out,out,withdrawal,withdrawals,withdrawal amt,withdrawal amount,soll,' +
    'belastung,ausgang,cargo,cargos,debe,debito,addebiti,dare,uscite,af,debet,uttag,lastschrift,' +
    '支払い金額,お引出し,出金,出金金額',
  credit:
    'credit,credits,credit amount,paid in,money in,in,deposit,deposits,deposit amt,deposit amount,haben,gutschrift,' +
    'eingang,abono,abonos,haber,credito,accrediti,avere,entrate,bij,insattning,預かり金額,お預入れ,入金,入金金額',
  balance:
    'balance,running balance,running bal,closing balance,saldo,saldo nach buchung,kontostand,solde,差引残高,残高',
  currency: 'currency,currency code,ccy,wahrung,waehrung,devise,divisa,moneda,moeda,munt,source currency',
  status: 'status,state,statut,estado,stato',
  effect: 'balance impact,auswirkung auf guthaben,direction,type',
  fee: 'fee,fees,gebuhr,frais,source fee amount',
  net: 'net,net amount,netto',
}

export type Column = keyof typeof NAMES

export interface Layout {
  at: Partial<Record<Column, number>>
  /** What the heading of the amounts names, or empty. */
  currency: string
}

const LISTS = Object.entries(NAMES).map(
  ([column, names]) => [column as Column, names.split(',').map(plainWords)] as const,
)
const OF_MONEY = new Set<Column>(['amount', 'debit', 'credit', 'balance', 'fee'])

/** Lower case, without accents or punctuation. */
export function plainWords(text: string): string {
  const bare = text.slice(0, 300).normalize('NFD').replaceAll(/\p{M}/gu, '').toLowerCase()
  return (bare.match(/[\p{L}\d]+|\p{Sc}/gu) ?? []).join(' ')
}

/** "Amount (EUR)" is "amount" in euros. "Amount (foreign currency)" is another column. */
function parted(heading: string): { whole: string; name: string; unit: string } {
  const unitLast = heading.replace(/^(\([^)]{1,3}\)) (.*)/, '$2 $1')
  const whole = plainWords(unitLast.replaceAll(/(?<=[a-z]{2})(?=[A-Z][a-z])/g, ' ')).replace(
    / (?:dd mm|mm dd|yyyy mm dd|utc).*$/,
    '',
  )
  const [, name = whole, unit = ''] = /^(.+?)(?: (?:in|en))? (\S+)$/.exec(whole) ?? []
  return currencyNamed(unit, NO_CURRENCY) ? { whole, name, unit } : { whole, name: whole, unit: '' }
}

function columnsIn(cells: string[]): { found: Map<Column, number[]>; units: string[] } {
  const headings = cells.slice(0, 100).map(parted)
  const found = new Map<Column, number[]>()
  for (const [column, names] of LISTS) {
    const own = headings.map(({ whole, name }, index) => {
      if (column === 'details' && found.get('payee')?.[0] === index) return ''
      return OF_MONEY.has(column) && !names.includes(whole) ? name : whole
    })
    const best = names.find((name) => own.includes(name))
    if (best)
      found.set(
        column,
        own.flatMap((name, index) => (name === best ? index : [])),
      )
  }
  if (found.has('debit') && found.has('credit')) found.delete('amount')
  if (found.has('amount')) for (const column of ['debit', 'credit'] as const) found.delete(column)
  return { found, units: headings.map(({ unit }) => unit) }
}

export function isHeader(cells: string[]): boolean {
  const { found } = columnsIn(cells)
  return found.has('date') && (found.has('amount') || found.has('debit'))
}

export function layoutOfHeader(cells: string[]): Layout {
  const { found, units } = columnsIn(cells)
  const [amount = 0, twin] = found.get('amount') ?? found.get('debit') ?? []
  if (twin !== undefined) {
    const both = [amount, twin].map((index) => quote(cells[index] ?? '')).join(' and ')
    throw new Refusal('invalid_input', `It has two columns of amounts, ${both}. Remove or rename one.`)
  }
  const at: Layout['at'] = Object.fromEntries([...found].map(([column, [first]]) => [column, first]))
  // The balance may have a currency column of its own.
  at.currency =
    found.get('currency')?.find((index) => index === amount + 1) ??
    found.get('currency')?.find((index) => index === amount - 1) ??
    at.currency
  return { at, currency: units[amount] ?? '' }
}
