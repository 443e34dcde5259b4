import type { Connection } from '../../domain/connection.ts'

export function documents(_dataFolder: string): Connection {
  return {
    name: 'documents',
    label: 'Documents',
    readsLabel: null,
    practice: false,
    personal: false,
    file: null,
    reads: [],
    actions: [],
  }
}
