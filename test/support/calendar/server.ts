import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import ICAL from 'ical.js'
import { startCalendarProxy } from './proxy.ts'
import { vcalendar, vevent } from './text.ts'

const NOBODY = 65534
const PASSWORD = 'calendar-app-password'

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

async function startRadicale(folder: string, triesLeft = 3): Promise<{ port: number; stop: () => Promise<void> }> {
  const port = await freePort()
  const config = `[server]\nhosts = 127.0.0.1:${port}
[auth]\ntype = htpasswd\nhtpasswd_filename = ${folder}/users\nhtpasswd_encryption = plain\ndelay = 0
[rights]\ntype = owner_only
[storage]\nfilesystem_folder = ${folder}/collections
[logging]\nlevel = info\n`
  writeFileSync(join(folder, 'config'), config)
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {}
  if (user.uid) chownSync(folder, NOBODY, NOBODY)
  const child = spawn('radicale', ['--config', join(folder, 'config')], {
    ...user,
    cwd: folder,
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  await once(child, 'spawn').catch((cause) => {
    throw new Error('These tests need Radicale: apt-get install --no-install-recommends radicale', { cause })
  })
  const kill = () => child.kill('SIGKILL')
  process.once('exit', kill)
  const ended = once(child, 'close').then(() => process.off('exit', kill))
  const stop = async () => {
    kill()
    await ended
  }
  let log = ''
  child.stderr.on('data', (chunk) => (log = (log + chunk).slice(-20_000)))
  for (let waited = 0; waited < 20_000 && child.exitCode === null; waited += 20) {
    if (log.includes('Radicale server ready')) return { port, stop }
    await sleep(20)
  }
  await stop()
  // Another test may have taken the port meanwhile.
  if (log.includes('in use') && triesLeft > 0) return startRadicale(folder, triesLeft - 1)
  throw new Error(`Radicale did not start:\n${log}`)
}

/** Real Radicale on loopback, behind a proxy that the app is pointed at. The caller closes it. */
export async function startCalendarServer({ username = 'me@example.org', calendars = ['Personal'] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'who-decides-radicale-'))
  const remove = () => rmSync(folder, { recursive: true, force: true })
  const setPassword = (password: string) => writeFileSync(join(folder, 'users'), `${username}:${password}\n`)
  let password = PASSWORD
  setPassword(password)
  const radicale = await startRadicale(folder).catch((error) => {
    remove()
    throw error
  })
  const proxy = await startCalendarProxy(radicale.port)

  async function direct(method: string, calendar: string, file = '', body?: string) {
    const path = [username, calendar.toLowerCase().replaceAll(/\W/g, '-'), file].map(encodeURIComponent).join('/')
    const authorization = `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`
    const response = await fetch(`http://127.0.0.1:${radicale.port}/${path}`, {
      method,
      body,
      headers: { authorization },
    })
    const text = await response.text()
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${text}`)
    return text
  }

  const [first = ''] = calendars
  const server = {
    proxy,
    username,
    /** The form values for `accounts.save`. */
    values: { preset: 'Another CalDAV server', url: proxy.url, username, password: PASSWORD },
    /** Stores iCalendar text as `<name>.ics`, replacing what is there. */
    put: (name: string, text: string, calendar = first) => direct('PUT', calendar, `${name}.ics`, text),
    get: (name: string, calendar = first) => direct('GET', calendar, `${name}.ics`),
    delete: (name: string, calendar = first) => direct('DELETE', calendar, `${name}.ics`),
    /** `start` and `end` are instants, like 2027-01-08T14:00:00Z. `lines` are further iCalendar lines. */
    async addEvent(event: {
      title: string
      start: string
      end: string
      uid?: string
      lines?: string[]
      calendar?: string
    }) {
      const { title, start, end, uid = randomUUID(), lines = [], calendar } = event
      const utc = (time: string) => new Date(time).toISOString().replaceAll(/[-:]|\.\d+/g, '')
      await server.put(
        uid,
        vcalendar(vevent(uid, `SUMMARY:${title}`, `DTSTART:${utc(start)}`, `DTEND:${utc(end)}`, ...lines)),
        calendar,
      )
      return uid
    },
    /** Each VEVENT, unexpanded, with times as written, like 2027-01-08T14:00:00Z. */
    async events(calendar = first) {
      const events = new ICAL.Component(ICAL.parse(await direct('GET', calendar))).getAllSubcomponents('vevent')
      return events
        .map((event) => {
          const value = (name: string) => String(event.getFirstProperty(name)?.jCal[3] ?? '')
          return {
            uid: value('uid'),
            title: value('summary'),
            start: value('dtstart'),
            end: value('dtend'),
            text: event.toString(),
          }
        })
        .sort((one, other) => one.start.localeCompare(other.start))
    },
    /** As when an app password is revoked. */
    changePassword(next: string) {
      setPassword((password = next))
    },
    async close() {
      await Promise.all([proxy.close(), radicale.stop()])
      remove()
    },
  }
  for (const name of calendars) {
    const properties = `<d:set><d:prop><d:displayname>${name}</d:displayname></d:prop></d:set>`
    await direct(
      'MKCALENDAR',
      name,
      '',
      `<c:mkcalendar xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">${properties}</c:mkcalendar>`,
    )
  }
  return server
}
