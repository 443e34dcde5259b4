// Where a link leads.
import type { Source } from '../domain/offered.ts'

export const isLocal = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)
export const isUnder = (host: string, domain: string): boolean => `.${host}`.endsWith(`.${domain}`)

export function phishingWarning({ hostname }: URL, { letter }: Source): string[] {
  if (!letter) return []
  const { from } = letter
  if (from === null) return [`The link leads to ${hostname}, and is from a mail that was not read. It may be phishing.`]
  const domain = from.slice(from.lastIndexOf('@') + 1)
  if (isUnder(hostname, domain)) return []
  return [`The link leads to ${hostname}, but the mail that holds it is from ${from}. It may be phishing.`]
}
