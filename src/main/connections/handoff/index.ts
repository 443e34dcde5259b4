import type { Connection } from '../../domain/connection.ts'
import { toPerson } from './to-person.ts'

/** For what only a website, a call or a payment can do: the person gets the facts, and the app touches nothing. */
export function handoff(): Connection {
  return {
    name: 'handoff',
    label: 'Steps for you',
    readsLabel: null,
    file: null,
    practice: false,
    personal: false,
    reads: [],
    actions: [toPerson],
  }
}
