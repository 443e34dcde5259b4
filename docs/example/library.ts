import type { Accounts, ActionKind, Connection, Read } from '../../src/main/domain/connection.ts'
import { Refusal } from '../../src/main/domain/refusal.ts'
import { clip, count, oneLine } from '../../src/main/domain/text.ts'
import { addDays, MINUTE } from '../../src/main/domain/time.ts'

type Loan = { id: string; title: string; due: string }
type Renewal = { accountId: string; loan: Loan; until: string }
type Access = { accounts: Accounts; signal: AbortSignal }

export function library(origin: string): Connection {
  const send = (card: string, path: string, request: RequestInit): Promise<Response> =>
    fetch(origin + path, { ...request, redirect: 'error', headers: { authorization: `Bearer ${card}` } })

  async function loansOf(accountId: string, { accounts, signal }: Access): Promise<Loan[]> {
    const response = await send(await accounts.secret(accountId, 'card'), '/loans', { signal })
    if (!response.ok) throw new Error(`It answered ${response.status}.`)
    return ((await response.json()) as Loan[]).map(({ id, title, due }) => ({
      id,
      title: clip(oneLine(title), 200),
      due,
    }))
  }

  const listLoans: Read = {
    name: 'list_loans',
    description: 'List library loans and when they are due.',
    input: { type: 'object', properties: {} },
    async run(_input, context) {
      const loans = await loansOf(context.grant.accounts[0] ?? '', context)
      return {
        source: 'The library',
        summary: `Found ${count(loans.length, 'loan')}.`,
        passages: loans.map((loan) => ({ id: loan.id, text: `${loan.title} is due on ${loan.due}.`, data: loan })),
        warnings: [],
        shown: { loans },
      }
    },
  }

  const renew: ActionKind<{ loan_id: string }, Renewal> = {
    kind: 'library.renew',
    label: 'renew a library loan',
    input: { type: 'object', properties: { loan_id: { type: 'string' } }, required: ['loan_id'] },
    oncePerJob: false,
    landsWithin: MINUTE,
    whatToCheck: 'Look at the due date in your library account.',
    editable: () => ({ type: 'object', properties: {} }),

    // The agent gives only an id. All that the card says comes from what the app itself read.
    prepare({ loan_id: id }, { evidence, grant }) {
      const read = evidence.findLast(({ connection }) => connection === 'library')
      const passage = read?.passages.find((each) => each.id === id)
      if (!read || !passage) throw new Refusal('invalid_input', 'Use an id that list_loans gave.')
      const loan = passage.data as Loan
      return {
        payload: { accountId: grant.accounts[0] ?? '', loan, until: addDays(loan.due, 21) },
        facts: [{ text: passage.text, source: { evidenceId: read.id, passageId: id } }],
        warnings: [],
      }
    },

    terms: () => ({}),

    describe: ({ loan, until }) => ({
      title: loan.title,
      sentence: `Renew “${loan.title}” until ${until}.`,
      button: 'Renew it',
      fields: [{ label: 'Now due', value: loan.due }],
      irreversible: 'It uses up one of your renewals.',
    }),

    async recheck({ payload: { accountId, loan }, ...access }) {
      const now = (await loansOf(accountId, access)).find(({ id }) => id === loan.id)
      if (!now) return 'It has been returned.'
      return now.due === loan.due ? null : `It is now due on ${now.due}.`
    },

    async execute({ payload: { accountId, loan, until }, key, accounts, signal }) {
      const request = { method: 'PUT', body: JSON.stringify({ loan: loan.id, until }), signal }
      const { ok, status } = await send(await accounts.secret(accountId, 'card'), `/renewals/${key}`, request)
      // Only a plain no is a refusal. After any other failure it may have happened.
      if (status === 409) throw new Refusal('forbidden', 'Someone else has reserved it.')
      if (!ok) throw new Error(`The library answered ${status}.`)
      return { status }
    },

    async readBack({ payload: { accountId, until }, key, accounts, signal }) {
      const response = await send(await accounts.secret(accountId, 'card'), `/renewals/${key}`, { signal })
      if (response.status === 404) return { status: 'absent' }
      if (!response.ok) return { status: 'unknown', reason: `The library answered ${response.status}.` }
      const record = (await response.json()) as { until: string }
      const comparison = [{ label: 'Due', approved: until, found: record.until }]
      return { status: 'found', proof: 'read_back', record, comparison }
    },
  }

  return {
    name: 'library',
    label: 'Library',
    readsLabel: 'your library loans',
    personal: true,
    practice: false,
    file: null,
    reads: [listLoans],
    actions: [renew],
    setup: {
      noun: 'library card',
      saveLabel: 'Sign in and save',
      presets: [{ label: 'Card', note: '', values: {}, fields: [{ name: 'card', label: 'Number', type: 'secret' }] }],
      oneAccountPerJob: true,
      onlyWhenChosen: false,
      importsFrom: null,
      async check({ card = '' }, signal) {
        if ((await send(card, '/loans', { signal })).ok) return { label: 'My card', settings: {} }
        throw new Refusal('invalid_input', 'The library did not accept that card.')
      },
    },
  }
}
