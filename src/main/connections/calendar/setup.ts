import type { FormValues } from '../../../../schemas/types.generated.ts'
import type { AccountPreset, FormField } from '../../../../schemas/views.ts'
import type { CheckedAccount, Setup } from '../../domain/connection.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { clip, itemsOf, oneLine } from '../../domain/text.ts'
import { plainAddress } from '../icalendar/event.ts'
import { fetchFeed } from './account.ts'
import { expanded } from './agenda.ts'
import { CalDav } from './caldav.ts'
import { addressFrom } from './http.ts'

const APP_PASSWORD: FormField = { name: 'password', label: 'App password', type: 'secret' }
const ADDRESSES: FormField = {
  name: 'addresses',
  label: 'Addresses that you are invited at',
  type: 'list',
  optional: true,
  hint: 'One a line. They tell the app which guest is you.',
}

const PRESETS: AccountPreset[] = [
  {
    label: 'iCloud',
    note: 'Make an app-specific password at account.apple.com, under Sign-In and Security. Your usual password won’t work.',
    fields: [{ name: 'username', label: 'Apple Account address', type: 'text' }, APP_PASSWORD],
    values: { url: 'https://caldav.icloud.com/' },
  },
  {
    label: 'Fastmail',
    note: 'Make an app password with access to calendars in Fastmail’s settings, under Privacy & Security.',
    fields: [{ name: 'username', label: 'Fastmail address', type: 'text' }, APP_PASSWORD],
    values: { url: 'https://caldav.fastmail.com/' },
  },
  {
    label: 'Another CalDAV server',
    note: 'Such as Nextcloud or Radicale. The address has to start with https, unless the server is on this computer.',
    fields: [
      { name: 'url', label: 'Server address', type: 'text' },
      { name: 'username', label: 'User name', type: 'text' },
      { name: 'password', label: 'Password', type: 'secret' },
      ADDRESSES,
    ],
    values: {},
  },
  {
    label: 'Feed address (read-only)',
    note: 'This is the way for Google Calendar: copy “Secret address in iCal format” from the calendar’s settings. The app can read a feed, but can’t change it.',
    fields: [
      {
        name: 'feed',
        label: 'Feed address',
        type: 'secret',
        hint: 'It starts with https or webcal. Whoever has it can read the calendar, so it is kept as a secret.',
      },
      { name: 'name', label: 'Name', type: 'text', optional: true },
      ADDRESSES,
    ],
    values: {},
  },
]

const knownAs = (addresses: string[]): string => [...new Set(addresses.map(plainAddress))].join('\n')

async function checkFeed(
  { feed = '', name = '', addresses = '' }: FormValues,
  signal: AbortSignal,
): Promise<CheckedAccount> {
  const { host } = addressFrom(feed)
  const text = await fetchFeed(feed, signal)
  await expanded([text], { start: 0, end: 0 }, { zone: 'UTC', addresses: [] }, signal).catch((error: unknown) => {
    throw new Refusal('invalid_input', `What ${host} sent can’t be used. ${messageOf(error)}`)
  })
  return {
    label: clip(oneLine(name), 80) || `Feed from ${host}`,
    settings: { name, addresses, knownAs: knownAs(itemsOf(addresses)) },
  }
}

async function checkServer(
  { url = '', username: typed = '', password = '', addresses = '' }: FormValues,
  signal: AbortSignal,
): Promise<CheckedAccount> {
  const [site, username] = [addressFrom(url), typed.trim()]
  if (!username || !password) throw new Refusal('invalid_input', 'Enter the user name and the password.')
  const server = new CalDav({ site, username, password }, signal)
  const found = await server.discover()
  if ((await server.calendars(found.home)).length === 0)
    throw new Refusal(
      'invalid_input',
      `The sign-in worked, but this account at ${site.host} has no calendar. Make one first.`,
    )
  const own = [...found.addresses, ...itemsOf(addresses), ...(username.includes('@') ? [username] : [])]
  return {
    label: clip(`${username} at ${site.hostname}`, 120),
    settings: { url: site.href, username, addresses, home: found.home, knownAs: knownAs(own) },
  }
}

export const setup: Setup = {
  presets: PRESETS,
  noun: 'calendar account',
  saveLabel: 'Sign in and save',
  onlyWhenChosen: false,
  importsFrom: null,
  oneAccountPerJob: false,
  check: (values, signal) =>
    (values.feed === undefined ? checkServer : checkFeed)(values, signal).catch((error: unknown) => {
      throw error instanceof Refusal ? error : new Refusal('service_down', messageOf(error))
    }),
}
