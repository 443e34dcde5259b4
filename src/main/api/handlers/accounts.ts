import { readFile, stat } from 'node:fs/promises'
import type { ApiResults } from '../../../../schemas/api.ts'
import { withHiddenShown } from '../../../../schemas/hidden-characters.ts'
import type { ApiParams, Channel, FormValues } from '../../../../schemas/types.generated.ts'
import { fileRefusal } from '../../domain/file-errors.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import type { Handlers, Services } from './index.ts'

const LARGEST_IMPORT = 16 * 2 ** 20

type Importable = { label: string } & ({ values: FormValues; consent: string | null } | { problem: string })

type Methods = Extract<keyof Handlers, `accounts.${string}` | 'folders.choose'>

/** In the window the main process asks, so that a page which has been taken over can't agree for the person. */
async function obtainConsent({ dialogs }: Services, channel: Channel, text: string, agreedTo?: string): Promise<void> {
  if (channel === 'window' && dialogs) {
    if (!(await dialogs.agrees(withHiddenShown(text))))
      throw new Refusal('forbidden', 'You did not agree, so nothing was saved.')
  } else if (agreedTo !== text) throw new Refusal('needs_consent', text)
}

async function bytesOf(path: string): Promise<Uint8Array> {
  try {
    const found = await stat(path)
    if (!found.isFile() || found.size > LARGEST_IMPORT) throw new Error('it is not a file of at most 16 MB')
    return await readFile(path)
  } catch (error) {
    throw fileRefusal(path, 'read', error)
  }
}

/** The file is read here, since it may hold secrets. One account that fails does not hold up the others. */
async function importAccounts(
  services: Services,
  { connection, path, agreedTo }: ApiParams['accounts.import'],
  channel: Channel,
): Promise<ApiResults['accounts.import']> {
  const { accounts } = services.engine
  const setup = accounts.setupOf(connection)
  if (!setup.importsFrom || !setup.readFile) throw new Refusal('invalid_input', `A ${setup.noun} can't be imported.`)
  const chosen = await services.files.toRead(channel, path, setup.importsFrom.label, setup.importsFrom.extensions)
  if (chosen === null) return null
  const found = await setup.readFile(await bytesOf(chosen))
  const taken = accounts.connections().find(({ name }) => name === connection)?.accounts ?? []
  const entries = await Promise.all(
    found.map(async (entry): Promise<Importable> => {
      if (taken.some(({ label }) => label === entry.label))
        return { label: entry.label, problem: 'It is here already.' }
      if (!('values' in entry)) return entry
      return accounts.consent(connection, entry.values).then(
        (consent) => ({ ...entry, consent }),
        (error: unknown) => ({ label: entry.label, problem: messageOf(error) }),
      )
    }),
  )
  // A native dialog can't scroll, so the window asks about each account by itself. Elsewhere one text covers them all.
  const asksEach = channel === 'window' && services.dialogs !== undefined
  const whole = entries.flatMap((entry) => ('values' in entry && entry.consent) || []).join('\n\n')
  if (whole && !asksEach) await obtainConsent(services, channel, whole, agreedTo)
  const add = async (entry: Importable): Promise<string | null> => {
    if ('problem' in entry) return entry.problem
    if (entry.consent && asksEach) await obtainConsent(services, channel, entry.consent)
    await accounts.save({ connection, values: entry.values })
    return null
  }
  const results: NonNullable<ApiResults['accounts.import']> = []
  for (const entry of entries) results.push({ label: entry.label, problem: await add(entry).catch(messageOf) })
  return results
}

export function accountHandlers(services: Services): Pick<Handlers, Methods> {
  const { engine, dialogs } = services
  return {
    'accounts.save': [
      'write',
      async (params, { by }) => {
        const text = await engine.accounts.consent(params.connection, params.values)
        if (text) await obtainConsent(services, by.channel, text, params.agreedTo)
        const account = await engine.accounts.save(params)
        engine.reconnect(account.id)
        return account
      },
    ],
    'accounts.import': ['write', (params, { by }) => importAccounts(services, params, by.channel)],
    'accounts.choose': ['write', (params) => engine.accounts.choose(params)],
    'accounts.test': ['write', ({ accountId }) => engine.accounts.test(accountId)],
    'accounts.remove': [
      'write',
      ({ accountId }) => {
        engine.accounts.remove(accountId)
        engine.reconnect(accountId)
        return null
      },
    ],
    'folders.choose': [
      'write',
      async (_none, { by }) => {
        if (by.channel !== 'window' || !dialogs) throw new Refusal('forbidden', 'Only the window has a folder dialog.')
        const path = await dialogs.folder()
        return path === null ? null : { path }
      },
    ],
  }
}
