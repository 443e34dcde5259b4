// Checks what the person typed, and that both servers let them in.
import { isIP } from 'node:net'
import { domainToASCII } from 'node:url'
import type { FormValues } from '../../../../schemas/types.generated.ts'
import type { Setup } from '../../domain/connection.ts'
import { refuse } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { NO_OUTLOOK, PRESETS, USUAL } from './presets.ts'
import { checkSmtp } from './send/smtp.ts'
import { settingsFrom } from './settings.ts'
import { signIn } from './sign-in.ts'

const MICROSOFT_ADDRESS = /@(outlook|hotmail|live|msn|windowslive)\.(com|[a-z]{2}|com?\.[a-z]{2})$/
const MICROSOFT_HOST = /(^|\.)(outlook|office365)\.com$/

/** Only known settings come out, so the password is never among them. */
export function settingsToKeep(typed: FormValues): FormValues {
  const preset = PRESETS.find(({ label }) => label === typed.preset)
  const value = (name: string): string => oneLine(typed[name] ?? '') || (preset?.values[name] ?? USUAL[name] ?? '')
  const address = value('address').toLowerCase()
  if (preset?.fields.length === 0 || MICROSOFT_ADDRESS.test(address)) refuse(NO_OUTLOOK)
  if (address.length > 254 || !/^[^\s@<>(),;:"\\]+@[^\s@<>(),;:"\\]+\.[^\s@<>(),;:"\\.]+$/.test(address))
    refuse('Enter your whole email address, such as ann@example.org.')
  const kept: FormValues = {
    ...(preset && { preset: preset.label }),
    address,
    name: clip(value('name'), 100),
    username: value('username'),
    filesSentCopy: value('filesSentCopy') === 'yes' ? 'yes' : 'no',
  }
  for (const [protocol, side] of Object.entries({ imap: 'incoming', smtp: 'outgoing' })) {
    const [name, port] = [value(`${protocol}Host`), value(`${protocol}Port`)]
    const security = value(`${protocol}Security`).toLowerCase()
    const host = isIP(name) ? name : /[/:@\s]/.test(name) ? '' : domainToASCII(name)
    if (!host) refuse(`Enter only the name of the ${side} server, such as ${protocol}.example.org.`)
    if (MICROSOFT_HOST.test(host)) refuse(NO_OUTLOOK)
    if (!/^[1-9]\d{0,4}$/.test(port) || Number(port) > 65_535)
      refuse(`The ${side} port must be a number from 1 to 65535.`)
    if (security !== 'tls' && security !== 'starttls')
      refuse(`The ${side} security must be TLS or STARTTLS. A password is never sent unencrypted.`)
    Object.assign(kept, { [`${protocol}Host`]: host, [`${protocol}Port`]: port, [`${protocol}Security`]: security })
  }
  return kept
}

export const mailSetup: Setup = {
  presets: PRESETS,
  noun: 'mail account',
  saveLabel: 'Sign in and save',
  onlyWhenChosen: false,
  importsFrom: null,
  oneAccountPerJob: true,
  async check(values, signal) {
    const kept = settingsToKeep(values)
    const settings = settingsFrom(kept)
    const password = values.password || refuse('Enter the app password.')
    const client = await signIn(settings, password, signal)
    client.close()
    await checkSmtp(settings, password, signal)
    return { label: settings.address, settings: kept }
  },
}
