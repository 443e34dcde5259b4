import type { Holder } from '../../domain/connection.ts'
import type { Mailbox } from './mailbox.ts'

export function mailHolder(_mailbox: Mailbox): Holder {
  return { find: async () => null, fetch: async () => null }
}
