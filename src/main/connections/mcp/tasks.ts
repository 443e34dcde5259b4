import type { Imported } from './import-file.ts'

export { pinned, resultOf } from './results.ts'
export { mismatch } from './schemas.ts'

export async function serversInFile(bytes: Uint8Array, set: string[]): Promise<Imported[]> {
  return (await import('./import-file.ts')).serversInFile(bytes, set)
}
