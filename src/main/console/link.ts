import { isToken, newToken } from '../api/local/token.ts'
import { HOUR } from '../domain/time.ts'

/** A terminal's output may be kept in a log, where a link that was never used must not stay good. */
const GOOD_FOR = HOUR

/** The one sign-in link that is good at the moment, if any. */
export class OneTimeLink {
  #current: { token: string; madeAt: number } | null = null

  /** A browser never sends the fragment, so fetching the address neither spends the token nor logs it. */
  renew(origin: string): string {
    this.#current = { token: newToken(), madeAt: Date.now() }
    return `${origin}/#sign-in=${this.#current.token}`
  }

  spend(token: unknown): boolean {
    const current = this.#current
    if (!current || !isToken(token, current.token)) return false
    this.#current = null
    return Math.abs(Date.now() - current.madeAt) < GOOD_FOR
  }
}
