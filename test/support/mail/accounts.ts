// What a connection needs to be tested without the engine.
import type { FormValues, TaskPacket } from '../../../schemas/types.generated.ts'
import type { Accounts, PrepareContext } from '../../../src/main/domain/connection.ts'
import { Refusal } from '../../../src/main/domain/refusal.ts'

export const ACCOUNT = 'acc_mail'

/** One account, `ACCOUNT`. Its `values` can be changed, and `problems` lists each change in what was reported. */
export function memoryAccounts(values: FormValues) {
  const accounts = {
    values: { ...values },
    problem: null as string | null,
    problems: [] as (string | null)[],
    get(id: string) {
      if (id !== ACCOUNT) throw new Refusal('not_found', 'That account was removed.')
      const { password: _secret, ...settings } = accounts.values
      return { id, label: settings.address ?? id, settings, choices: {} }
    },
    secret: async (_id: string, field: string): Promise<string> => accounts.values[field] ?? '',
    report(_id: string, problem: string | null) {
      if (problem !== accounts.problem) accounts.problems.push(problem)
      accounts.problem = problem
    },
  }
  return accounts
}

export function mailContext(
  accounts: Accounts,
  { scope = {}, zone = 'UTC', ...rest }: Partial<PrepareContext> & { scope?: FormValues; zone?: string } = {},
): PrepareContext {
  const grant = { connection: 'mail', files: [], accounts: [ACCOUNT], scope }
  return {
    packet: { zone, reads: [grant], limits: {} } as unknown as TaskPacket,
    grant,
    accounts,
    sent: [],
    files: () => [],
    now: Date.now(),
    signal: new AbortController().signal,
    evidence: [],
    personsWords: [],
    alsoReads: [],
    findFile: (id) => Promise.reject(new Refusal('not_found', `There is no file ${id}.`)),
    byAgent: true,
    ...rest,
  }
}
