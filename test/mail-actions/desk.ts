// A job's view of a real mailbox, without the engine.
import { randomUUID } from 'node:crypto'
import { afterAll, beforeAll, beforeEach } from 'vitest'
import type { Evidence } from '../../schemas/types.generated.ts'
import { Mailbox } from '../../src/main/connections/mail/mailbox.ts'
import { readMail } from '../../src/main/connections/mail/reads.ts'
import type { PrepareContext } from '../../src/main/domain/connection.ts'
import { frozen } from '../../src/main/store/memory.ts'
import { ACCOUNT, type MailServers, ME, memoryAccounts, startMailServers } from '../support/mail/servers.ts'
import { contextOf, evidenceOf, NOW } from './contexts.ts'

export function openDesk(users: string[]) {
  const desk = {
    mailbox: new Mailbox(),
    servers: {} as MailServers,
    accounts: memoryAccounts({}),
    evidence: [] as Evidence[],

    context: (changes: Partial<PrepareContext> = {}): PrepareContext =>
      contextOf(desk.evidence, {
        accounts: desk.accounts,
        grant: { connection: 'mail', files: [], accounts: [ACCOUNT], scope: {} },
        ...changes,
      }),

    call: <Payload>(payload: Payload) => ({
      payload: frozen(payload),
      key: `act_${randomUUID()}`,
      accounts: desk.accounts,
      signal: new AbortController().signal,
    }),

    /** Returns its id. */
    async arrive(raw: string, folder = 'INBOX'): Promise<string> {
      await desk.servers.deliver(ME, raw, { folder, at: Date.parse(NOW) })
      const access = { ...desk.call(null), accountId: ACCOUNT }
      const [head] = await desk.mailbox.use(access, (session) => session.find(folder, { all: true }, 1))
      return head!.id
    },

    async read(raw: string, folder?: string): Promise<string> {
      const id = await desk.arrive(raw, folder)
      const { passages } = await readMail(desk.mailbox).run({ id }, desk.context())
      desk.evidence.push(evidenceOf(passages))
      return id
    },
  }
  beforeAll(async () => void (desk.servers = await startMailServers({ users })), 60_000)
  beforeEach(() => {
    desk.accounts = memoryAccounts(desk.servers.form())
    desk.evidence = []
    Object.assign(desk.servers.smtp, { faults: {}, accepted: [] })
  })
  afterAll(() => {
    desk.mailbox.disconnect()
    return desk.servers.stop()
  })
  return desk
}
