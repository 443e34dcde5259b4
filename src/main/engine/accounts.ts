import { isDeepStrictEqual } from 'node:util'
import { isSecret } from '../../../schemas/form-fields.ts'
import type { ApiParams, FormValues, Id } from '../../../schemas/types.generated.ts'
import type { AccountView, ConnectionView, FormField, SetupView } from '../../../schemas/views.ts'
import type { Account, Accounts, CheckedAccount, Connection, Setup } from '../domain/connection.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { clip, oneLine } from '../domain/text.ts'
import { MINUTE, within } from '../domain/time.ts'
import type { AccountRow } from '../store/accounts.ts'
import type { Parts } from './parts.ts'
import type { Secrets } from './secrets.ts'

type Needs = Pick<Parts, 'store' | 'catalogue' | 'clock' | 'newId' | 'emit'> & {
  secrets: Secrets
  env: NodeJS.ProcessEnv
}

const MOST_ACCOUNTS = 100

const secretName = (accountId: Id): string => `account ${accountId}`

function viewOf(setup: Setup | undefined, row: AccountRow): AccountView {
  const { id, label, typed, choices, problem } = row
  return { id, label, settings: typed, choiceGroups: setup?.choiceGroups?.(row) ?? [], choices, problem }
}

function setupView({ noun, saveLabel, presets, oneAccountPerJob, onlyWhenChosen, importsFrom }: Setup): SetupView {
  return { noun, saveLabel, presets, oneAccountPerJob, onlyWhenChosen, importsFrom }
}

/** Those that the account still offers. */
function standingChoices(setup: Setup, account: CheckedAccount, choices: FormValues): FormValues {
  const fields = setup.choiceGroups?.(account).flatMap((group) => group.fields) ?? []
  return Object.fromEntries(
    fields.flatMap(({ name, type, choices: offered }) => {
      const value = choices[name]
      const fits = type === 'switch' ? value === 'yes' : (offered?.some((each) => each.value === value) ?? true)
      return value && fits ? [[name, value]] : []
    }),
  )
}

function withPreset(setup: Setup, values: FormValues): FormValues {
  const whole = { ...setup.presets.find(({ label }) => label === values.preset)?.values, ...values }
  return setup.tidy?.(whole) ?? whole
}

function setupOf({ setup, label }: Connection): Setup {
  if (!setup) throw new Refusal('invalid_input', `${label} needs no account.`)
  return setup
}

function secretFields({ presets }: Setup, preset?: string): FormField[] {
  const chosen = presets.filter(({ label }) => label === preset)
  const fields = (chosen.length > 0 ? chosen : presets).flatMap((each) => each.fields)
  return fields.filter(isSecret)
}

function partOf(setup: Setup, values: FormValues, part: 'secret' | 'plain'): FormValues {
  const hidden = new Set(secretFields(setup).map(({ name }) => name))
  return Object.fromEntries(Object.entries(values).filter(([name]) => hidden.has(name) === (part === 'secret')))
}

/** The person's accounts. Connections see it as `Accounts`. */
export class AccountBook implements Accounts {
  readonly #needs: Needs

  constructor(needs: Needs) {
    this.#needs = needs
  }

  #row(accountId: Id): AccountRow {
    const row = this.#needs.store.accounts.all().find(({ id }) => id === accountId)
    if (!row) throw new Refusal('service_down', 'The account that this needs has been removed.')
    return row
  }

  readonly get = (accountId: Id): Account => {
    const { id, label, settings, choices } = this.#row(accountId)
    return { id, label, settings, choices }
  }

  readonly secret = async (accountId: Id, field: string): Promise<string> => {
    const { connection, label } = this.#row(accountId)
    const held = await this.#needs.secrets.get(secretName(accountId))
    // The command line and the console have no keychain, so there the environment can supply it.
    const variable = `WD_${connection}_${field}`.toUpperCase()
    // With several accounts there is no telling whose it is, and one server would get another's password.
    const isOnly = this.#needs.store.accounts.all().filter((row) => row.connection === connection).length === 1
    const secret = (held && (JSON.parse(held) as FormValues)[field]) || (isOnly && this.#needs.env[variable])
    if (secret) return secret
    const problem = `Its ${field} is not at hand. Enter it again in Settings${isOnly ? ` (or set ${variable})` : ''}.`
    this.report(accountId, problem)
    throw new Refusal('service_down', `${label}: ${problem}`)
  }

  readonly report = (accountId: Id, problem: string | null): void => {
    const { store, emit } = this.#needs
    try {
      if (store.accounts.setProblem(accountId, problem && clip(oneLine(problem), 1000)))
        emit({ type: 'accounts_changed' })
    } catch {
      // A connection may report from a socket's event after the app has closed, where a throw would end the process.
    }
  }

  problems(): string[] {
    return this.#needs.store.accounts
      .all()
      .flatMap(({ label, problem }) =>
        problem === null ? [] : problem.startsWith(label) ? problem : `${label}: ${problem}`,
      )
  }

  connections(): ConnectionView[] {
    const rows = this.#needs.store.accounts.all()
    return this.#needs.catalogue.all.map(({ name, label, readsLabel, file, actions, setup, practice, scope = [] }) => ({
      name,
      label,
      practice,
      reads: readsLabel,
      file,
      scope,
      setup: setup ? setupView(setup) : null,
      accounts: rows.filter(({ connection }) => connection === name).map((row) => viewOf(setup, row)),
      actions: actions.map((action) => ({ kind: action.kind, label: action.label })),
    }))
  }

  async #check(setup: Setup, values: FormValues): Promise<CheckedAccount> {
    try {
      return await within(this.#needs.clock, MINUTE, (signal) => setup.check(values, signal))
    } catch (error) {
      throw error instanceof Refusal
        ? error
        : new Refusal('service_down', `It could not be reached: ${messageOf(error)}`)
    }
  }

  setupOf(connection: string): Setup {
    return setupOf(this.#needs.catalogue.connection(connection))
  }

  /** What the person must agree to before these values are saved, if anything. */
  async consent(connection: string, values: FormValues): Promise<string | null> {
    const setup = this.setupOf(connection)
    return (await setup.consent?.(withPreset(setup, values))) ?? null
  }

  #keep(setup: Setup, row: Omit<AccountRow, 'problem'>): AccountView {
    const { store, emit } = this.#needs
    const [typed, settings] = [partOf(setup, row.typed, 'plain'), partOf(setup, row.settings, 'plain')]
    store.accounts.save({ ...row, typed, settings, choices: standingChoices(setup, row, row.choices) })
    emit({ type: 'accounts_changed' })
    return viewOf(setup, this.#row(row.id))
  }

  /** The secret is typed afresh each time, so that changing the server can't send an old password somewhere new. */
  async save({ connection, accountId, values }: ApiParams['accounts.save']): Promise<AccountView> {
    const { store, secrets, newId } = this.#needs
    const setup = this.setupOf(connection)
    if (accountId && this.#row(accountId).connection !== connection)
      throw new Refusal('invalid_input', 'That is another kind of account.')
    if (!accountId && store.accounts.all().length >= MOST_ACCOUNTS)
      throw new Refusal('invalid_input', `There can be at most ${MOST_ACCOUNTS} accounts.`)
    const typed = withPreset(setup, values)
    const checked = await this.#check(setup, typed)

    const id = accountId ?? newId('acc')
    const hidden = partOf(setup, typed, 'secret')
    // A folder has no secret, and must not make the keychain ask to be unlocked.
    if (Object.values(hidden).some(Boolean)) await secrets.set(secretName(id), JSON.stringify(hidden))
    else secrets.delete(secretName(id))
    return this.#keep(setup, { ...checked, id, connection, typed, choices: accountId ? this.#row(id).choices : {} })
  }

  choose({ accountId, choices }: ApiParams['accounts.choose']): AccountView {
    const row = this.#row(accountId)
    const setup = this.setupOf(row.connection)
    const standing = standingChoices(setup, row, choices)
    const stray = Object.keys(choices).find((name) => choices[name] !== '' && !(name in standing))
    if (stray !== undefined)
      throw new Refusal(
        'invalid_input',
        `${row.label} does not offer that for "${clip(stray, 200)}". It may have changed.`,
      )
    setup.checkChoices?.({ ...row, choices: standing })
    const view = this.#keep(setup, { ...row, choices: standing })
    this.report(accountId, row.problem)
    return { ...view, problem: row.problem }
  }

  async test(accountId: Id): Promise<AccountView> {
    const { connection, typed } = this.#row(accountId)
    const setup = this.setupOf(connection)
    const held = await this.#needs.secrets.get(secretName(accountId))
    const values = { ...typed, ...(held && (JSON.parse(held) as FormValues)) }
    try {
      const { settings } = this.#row(accountId)
      for (const { name, optional } of held ? [] : secretFields(setup, typed.preset))
        if (!optional || settings[`has_${name}`]) values[name] = await this.secret(accountId, name)
    } catch {
      // It has reported which secret is missing.
      return viewOf(setup, this.#row(accountId))
    }
    try {
      const checked = await this.#check(setup, values)
      const row = this.#row(accountId)
      // The person agreed to what the values led to then, as a link did to one folder.
      if (setup.consent && isDeepStrictEqual(row.typed, typed) && checked.label !== row.label)
        throw new Refusal('forbidden', `It now leads to ${checked.label}. If you want that, set it up again.`)
      // It may have been changed while the old values were being tried.
      if (isDeepStrictEqual(row.typed, typed)) this.#keep(setup, { ...row, ...checked })
    } catch (error) {
      this.report(accountId, messageOf(error))
    }
    return viewOf(setup, this.#row(accountId))
  }

  remove(accountId: Id): void {
    const { store, secrets, emit } = this.#needs
    secrets.delete(secretName(this.#row(accountId).id))
    store.accounts.delete(accountId)
    emit({ type: 'accounts_changed' })
  }

  disconnect(accountId?: Id): void {
    for (const connection of this.#needs.catalogue.all) connection.disconnect?.(accountId)
  }

  async close(): Promise<void> {
    if (!this.#needs.catalogue.isLoaded) return
    this.disconnect()
    await Promise.all(this.#needs.catalogue.all.flatMap((connection) => connection.close?.() ?? []))
  }
}
