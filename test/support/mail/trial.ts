// The mail connection alone, on a mailbox of its own for each test.
import { afterAll, beforeAll, onTestFinished } from 'vitest'
import { mail, type MailOptions } from '../../../src/main/connections/mail/index.ts'
import type { JsonObject } from '../../../schemas/types.generated.ts'
import { inputProblem } from '../../../src/main/domain/input-validation.ts'
import type { Filing } from './dovecot.ts'
import type { Sample } from './samples.ts'
import { ACCOUNT, mailContext, type MailServers, memoryAccounts, rawMail, startMailServers } from './servers.ts'

export type Limits = Parameters<typeof mailContext>[1]
type Line = { id: string; subject: string; from: string; folder: string; note?: string; text?: string }

export function mailTrials(dovecotConfig = '') {
  const users = Array.from({ length: 120 }, (_, index) => `user${index}@home.test`)
  let servers: MailServers
  beforeAll(async () => void (servers = await startMailServers({ users, dovecotConfig })), 30_000)
  afterAll(() => servers.stop())

  return (options?: MailOptions) => {
    const me = users.shift()!
    const accounts = memoryAccounts(servers.form(me))
    const connection = mail(options)
    onTestFinished(() => connection.disconnect!())
    const context = (limits?: Limits) => mailContext(accounts, limits)
    function run(name: string, input: JsonObject = {}, limits?: Limits) {
      const read = connection.reads.find((each) => each.name === name)!
      const problem = inputProblem(read.input, input)
      if (problem) throw new Error(problem)
      return read.run(input, context(limits))
    }
    const search = async (input?: JsonObject, limits?: Limits) =>
      (await run('search_mail', input, limits)).shown.mails as Line[]
    return {
      servers,
      me,
      accounts,
      connection,
      context,
      run,
      search,
      subjects: async (input?: JsonObject, limits?: Limits) =>
        (await search(input, limits)).map(({ subject }) => subject).toSorted(),
      idOf: async (subject: string, folder?: string) => (await search({ subject, ...(folder && { folder }) }))[0]!.id,
      put: (sample: Partial<Sample>, filing: Filing = {}) =>
        servers.deliver(me, rawMail({ from: 'ann@garage.test', to: me, ...sample }), filing),
      letters: (since = 0) => connection.post!.lettersSince(ACCOUNT, since, accounts, context().signal),
    }
  }
}
