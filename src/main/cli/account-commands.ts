import { resolve } from 'node:path'
import type { Command } from 'commander'
import type { Ask } from '../../../schemas/api.ts'
import type { AccountView } from '../../../schemas/views.ts'
import { Refusal } from '../domain/refusal.ts'
import { oneLine } from '../domain/text.ts'
import { chosenValues, groupNamed, groupsText, groupText } from './account-choices.ts'
import { accountNamed, presetOf, secretValues, setupNamed, typedValues } from './account-input.ts'
import { withConsent } from './confirmation.ts'
import { inSession } from './session.ts'
import type { Output } from './terminal.ts'

type Account = AccountView & { connection: string }
type Consent = { yes?: boolean }

const YES = 'agree, without being asked, to what it needs your consent for, such as running a command'

async function accountsOf(ask: Ask): Promise<Account[]> {
  const connections = await ask('connections.list', {})
  return connections.flatMap(({ name, accounts }) => accounts.map((account) => ({ ...account, connection: name })))
}

function accountText({ id, connection, label, problem }: Account): string {
  return `${id}  ${connection}  ${oneLine(label)}${problem ? `\n  Problem: ${oneLine(problem)}` : ''}`
}

function whereKept(keptIn: 'keychain' | 'memory', isRunning: boolean): string {
  return keptIn === 'keychain'
    ? 'in the keychain, which only the desktop app can open'
    : `only in memory, until ${isRunning ? 'the running Who Decides quits' : 'this command ends'}`
}

function addAdding(command: Command, output: Output): void {
  command
    .command('add <connection> [words...]')
    .description('check and save one; name its preset, if there are several, and its fields as NAME=VALUE')
    .option('--yes', YES)
    .action((connection: string, words: string[], { yes }: Consent) =>
      inSession('write', async (ask, { input, isRunning }) => {
        const presetName = words[0]?.includes('=') ? undefined : words.shift()
        const preset = presetOf(setupNamed(await ask('connections.list', {}), connection), presetName)
        const typed = typedValues(preset, words)
        const secrets = await secretValues(preset, input)
        const values = { ...typed, ...secrets }
        const saved = await withConsent(input, yes, (consent) =>
          ask('accounts.save', { connection, values, ...consent }),
        )
        const account = { ...saved, connection }
        const { secretsKeptIn } = await ask('model.get', {})
        const variables = Object.keys(secrets).map((field) => `WD_${connection}_${field}`.toUpperCase())
        const kept = `Its secret is held ${whereKept(secretsKeptIn, isRunning)}. Otherwise, set ${variables.join(' and ')}.`
        output({ account, secretsKeptIn, variables }, () =>
          [`Added ${accountText(account)}`, ...(variables.length > 0 ? [kept] : [])].join('\n'),
        )
      }),
    )

  command
    .command('import <connection> <file>')
    .description('check and save each one that a file describes, such as an mcpServers file')
    .option('--yes', YES)
    .action((connection: string, file: string, { yes }: Consent) =>
      inSession('write', async (ask, { input, isRunning }) => {
        const { noun } = setupNamed(await ask('connections.list', {}), connection)
        const params = { connection, path: resolve(file) }
        const found = await withConsent(input, yes, (consent) => ask('accounts.import', { ...params, ...consent }))
        const imported = found ?? []
        const { secretsKeptIn } = await ask('model.get', {})
        const lines = imported.map(({ label, problem }) =>
          oneLine(problem ? `Not added: ${label}. ${problem}` : `Added ${label}`),
        )
        output({ imported, secretsKeptIn }, () =>
          lines.length > 0
            ? [...lines, `Any secrets are held ${whereKept(secretsKeptIn, isRunning)}.`].join('\n')
            : `That file describes no ${noun}.`,
        )
        if (imported.some(({ problem }) => problem)) process.exitCode = 1
      }),
    )
}

export function addAccountCommands(program: Command, output: Output): void {
  const command = program.command('account').description('set up mail and calendar accounts, folders and servers')
  const named = async (ask: Ask, name: string): Promise<Account> => accountNamed(await accountsOf(ask), name)

  command
    .command('list')
    .description('list them')
    .action(async () => {
      const accounts = await inSession('read', accountsOf)
      output(
        { accounts },
        () => accounts.map(accountText).join('\n') || 'No accounts yet. Try: who-decides account add mail',
      )
    })

  addAdding(command, output)

  command
    .command('choices <account> [title] [choices...]')
    .description('list what there is to choose about, such as a server’s tools; show one; or set its FIELD=VALUE')
    .action(async (name: string, title: string | undefined, pairs: string[]) => {
      const account = await inSession(pairs.length > 0 ? 'write' : 'read', async (ask) => {
        const before = await named(ask, name)
        if (title === undefined || pairs.length === 0) return before
        const choices = { ...before.choices, ...chosenValues(groupNamed(before, title), pairs) }
        return { ...before, ...(await ask('accounts.choose', { accountId: before.id, choices })) }
      })
      const group = title === undefined ? null : groupNamed(account, title)
      output({ account }, () => (group ? groupText(group, account.choices) : groupsText(account)))
    })

  command
    .command('test <account>')
    .description('see that it still works')
    .action(async (name: string) => {
      const account = await inSession('write', async (ask) => {
        const before = await named(ask, name)
        return { ...before, ...(await ask('accounts.test', { accountId: before.id })) }
      })
      if (account.problem) throw new Refusal('service_down', `${account.label}: ${account.problem}`)
      output({ account }, () => `${oneLine(account.label)} works.`)
    })

  command
    .command('remove <account>')
    .description('forget one, and its secret')
    .action(async (name: string) => {
      const removed = await inSession('write', async (ask) => {
        const account = await named(ask, name)
        await ask('accounts.remove', { accountId: account.id })
        return account
      })
      output({ removed }, () => `Removed ${oneLine(removed.label)}.`)
    })
}
