import type { Connection } from '../../domain/connection.ts'

export function web(): Connection {
  return {
    name: 'web',
    label: 'Web',
    readsLabel: null,
    practice: false,
    personal: false,
    file: null,
    reads: [],
    actions: [],
  }
}
