import { scrypt } from 'node:crypto'
import { promisify } from 'node:util'
import type { FormValues } from '../../../../schemas/types.generated.ts'
import type { Setup } from '../../domain/connection.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { oneLine } from '../../domain/text.ts'
import { inBackground } from '../background/index.ts'
import { consentTo } from './consent.ts'
import { launchFrom, SECRET_FIELDS, withSecretsMoved } from './launch.ts'
import { LONGEST_NAME, PRESETS } from './presets.ts'
import type { Servers } from './servers.ts'
import { checkChoices, choiceGroups } from './tools.ts'

/** Slow to guess from, since what it stands for may hold a password. */
async function fingerprint(value: unknown, salt: string): Promise<string> {
  return ((await promisify(scrypt)(JSON.stringify(value), salt, 16)) as Buffer).toString('hex')
}

function nameIn({ name = '' }: FormValues): string {
  const label = oneLine(name)
  if (label && label.length <= LONGEST_NAME) return label
  throw new Refusal('invalid_input', `Give the server a name of at most ${LONGEST_NAME} characters.`)
}

export function serverSetup(servers: Servers, env: NodeJS.ProcessEnv): Setup {
  return {
    noun: 'server',
    saveLabel: 'Connect and list its tools',
    presets: PRESETS,
    oneAccountPerJob: false,
    onlyWhenChosen: true,
    importsFrom: {
      label: 'MCP configuration',
      hint: 'The list of servers of Claude Desktop, Claude Code, Cursor or VS Code.',
      extensions: ['json', 'jsonc'],
    },
    tidy: withSecretsMoved,
    consent: (values) => consentTo({ ...values, name: nameIn(values) }, env),
    choiceGroups,
    checkChoices,

    async check(values, signal) {
      const label = nameIn(values)
      const launch = launchFrom(values, env)
      const tools = await servers.probe(launch, signal).catch((error: unknown) => {
        throw new Refusal('service_down', messageOf(error))
      })
      if (tools.length === 0)
        throw new Refusal('invalid_input', 'It answered, but has no tools, which are all that this app uses.')
      const { command = '', url = '', folder = '' } = values
      const [target, given] =
        'url' in launch ? [launch.url, launch.headers] : [[launch.words, launch.folder], launch.variables]
      // Marks hold for an `identity`, so they outlast a new token. An approval holds for one `access`, which does not.
      const identity = await fingerprint(target, 'who-decides mcp')
      const access = await fingerprint(given, identity)
      const held = SECRET_FIELDS.flatMap((field) => (values[field]?.trim() ? [[`has_${field}`, 'yes']] : []))
      return {
        label,
        settings: { command, url, folder, identity, access, tools: JSON.stringify(tools), ...Object.fromEntries(held) },
      }
    },

    readFile: (bytes) => inBackground('mcp', 'serversInFile', [bytes, Object.keys(env)]),
  }
}
