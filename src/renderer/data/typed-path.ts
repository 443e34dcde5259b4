/** A file manager's "copy as path" may put quotes around it. */
export function typedPath(typed: string): string {
  return typed.trim().replace(/^"(.+)"$/, '$1')
}
