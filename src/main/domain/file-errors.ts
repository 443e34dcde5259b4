// How a file that the person named is refused.
import { messageOf, Refusal } from './refusal.ts'

const A_FOLDER = 'it is a folder, not a file'

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'there is no such folder',
  EISDIR: A_FOLDER,
  EACCES: 'permission was denied',
  ENOSPC: 'the disk is full',
  EFBIG: 'the disk takes no file of that size',
}

/** The cause, for what was found where a file should be. */
export function notAFile(found: { isDirectory: () => boolean }): string {
  return found.isDirectory() ? A_FOLDER : 'it is not an ordinary file'
}

/** `cause` is an error, or words that can follow a colon. */
export function fileRefusal(path: string, use: 'read' | 'written', cause: unknown): Refusal {
  const code = cause instanceof Error && 'syscall' in cause && 'code' in cause ? String(cause.code) : null
  const words = CAUSES[code ?? ''] ?? messageOf(cause)
  return new Refusal(
    code && use === 'written' ? 'storage_failed' : 'invalid_input',
    `${path} can't be ${use}: ${words}.`,
  )
}

/** An error that is not the file system's is left as it is. */
export function fileError(error: unknown, path: string, use: 'read' | 'written'): unknown {
  return error instanceof Error && 'syscall' in error ? fileRefusal(path, use, error) : error
}
