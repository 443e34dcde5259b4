// Reaching a saved account, and showing on it whether that worked.
import type { Account, Accounts } from '../../domain/connection.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { spellingsOf } from '../../domain/secret-hiding.ts'
import { itemsOf } from '../../domain/text.ts'
import { CalDav } from './caldav.ts'
import type { Text } from './expansion.ts'
import { addressFrom, send, unwanted } from './http.ts'

const SHORTEST_TOKEN = 16

export const isFeed = ({ settings }: Account): boolean => !settings.home
export const addressesOf = ({ settings }: Account): string[] => itemsOf(settings.knownAs)

/** Its path, and the token in that. A short or ordinary word, hidden wherever it stood, would garble the events. */
function secretsIn({ pathname, search }: URL): string[] {
  const path = pathname + search
  const tokens = path.match(/[\w-]+(?![\w.-]*(?:@|%40))/g)?.filter((piece) => /\d/.test(piece)) ?? []
  return [path, ...tokens].filter((secret) => secret.length >= SHORTEST_TOKEN)
}

export async function fetchFeed(address: string, signal: AbortSignal): Promise<Text> {
  const url = addressFrom(address)
  const reply = await send(url, { method: 'GET', signal })
  if ([401, 403, 404, 410].includes(reply.status))
    throw new Refusal(
      'service_down',
      `${reply.url.host} does not give out a calendar at this address (${reply.status}). Copy the address again.`,
    )
  if (reply.status !== 200) throw unwanted(reply)
  return { url: null, text: reply.bytes, secrets: spellingsOf(secretsIn(url)) }
}

export async function reporting<Value>(
  accounts: Accounts,
  accountId: string,
  work: () => Promise<Value>,
): Promise<Value> {
  let value: Value
  try {
    value = await work()
  } catch (error) {
    // A cancelled job says nothing about the account.
    if (!(error instanceof Error && error.name === 'AbortError')) accounts.report(accountId, messageOf(error))
    throw error
  }
  accounts.report(accountId, null)
  return value
}

export function withServer<Value>(
  { accounts, signal }: { accounts: Accounts; signal: AbortSignal },
  accountId: string,
  work: (server: CalDav) => Promise<Value>,
): Promise<Value> {
  const { url = '', username = '' } = accounts.get(accountId).settings
  return reporting(accounts, accountId, async () =>
    work(
      new CalDav({ site: addressFrom(url), username, password: await accounts.secret(accountId, 'password') }, signal),
    ),
  )
}
