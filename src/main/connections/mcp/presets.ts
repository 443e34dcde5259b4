import type { AccountPreset, FormField } from '../../../../schemas/views.ts'

export const BY_COMMAND = 'A command'
export const BY_ADDRESS = 'An address'
export const LONGEST_NAME = 60
export const OLD_TRANSPORT =
  'It speaks the older SSE transport, which this app does not. Use its Streamable HTTP address, which often ends in /mcp.'

const NAME: FormField = { name: 'name', label: 'Name', type: 'text', hint: 'What you and the agent call it.' }
const VARIABLES = { name: 'variables', type: 'secret_list', optional: true } as const

export const PRESETS: AccountPreset[] = [
  {
    label: BY_COMMAND,
    note: 'A server is a program that runs as you. Add only one that you trust.',
    values: {},
    fields: [
      NAME,
      {
        name: 'command',
        label: 'Command',
        type: 'text',
        hint: 'On one line, with quotes around a path that has spaces.',
      },
      {
        ...VARIABLES,
        label: 'Environment variables',
        hint: 'NAME=value, one a line. The command can use one as ${NAME}.',
      },
      { name: 'folder', label: 'Folder to start in', type: 'folder', optional: true },
    ],
  },
  {
    label: BY_ADDRESS,
    note: 'Signing in through a browser (OAuth) is not supported. Give a token in a header.',
    values: {},
    fields: [
      NAME,
      { name: 'url', label: 'Address', type: 'text', hint: 'Such as https://example.org/mcp.' },
      {
        name: 'headers',
        label: 'Headers',
        type: 'secret_list',
        optional: true,
        hint: 'Such as Authorization: Bearer …, one a line.',
      },
      { ...VARIABLES, label: 'Secrets in the address', hint: 'NAME=value, for a part of the address written ${NAME}.' },
    ],
  },
]
