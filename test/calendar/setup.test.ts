import { once } from 'node:events'
import { createServer, type RequestListener, type Server } from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test, vi } from 'vitest'
import { addressFrom, isSameSite } from '../../src/main/connections/calendar/http.ts'
import { calendarJob } from '../support/calendar/job.ts'
import { vcalendar, vevent } from '../support/calendar/text.ts'
import { certificateFor } from '../support/certificate.ts'

async function listening(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `127.0.0.1:${(server.address() as AddressInfo).port}`
}

const serve = async (listener: RequestListener) => `http://${await listening(createServer(listener))}`
const signIn = (url: string) => calendarJob({ accounts: [{ url, username: 'me', password: 'secret' }] })

test('a password does not follow a redirect to another site', async () => {
  const elsewhere = vi.fn<RequestListener>((_, response) => response.end())
  const location = await serve(elsewhere)
  await expect(signIn(await serve((_, response) => response.writeHead(302, { location }).end()))).rejects.toThrow(
    'password was not sent',
  )
  expect(elsewhere).not.toHaveBeenCalled()
})

test.each([
  ['https://caldav.icloud.com', 'https://p42-caldav.icloud.com:443/1', true],
  ['https://example.org', 'https://dav.example.org', true],
  ['https://example.org', 'https://notexample.org', false],
  ['https://example.org', 'http://example.org', false],
  ['https://mine.example.org', 'https://theirs.example.org', false],
])('%s and %s are one site: %s', (site, url, same) => {
  expect(isSameSite(new URL(site), new URL(url))).toBe(same)
})

test('plain http goes only to this computer', async () => {
  const fetch = vi
    .spyOn(globalThis, 'fetch')
    .mockImplementation(async () => new Response(null, { status: 302, headers: { location: 'http://127.0.0.1/' } }))
  onTestFinished(() => fetch.mockRestore())
  await expect(signIn('http://dav.example.org')).rejects.toThrow('not encrypted')
  expect(fetch).not.toHaveBeenCalled()
  await expect(calendarJob({ accounts: [{ feed: 'webcal://example.org/a.ics' }] })).rejects.toThrow(
    'points to this computer',
  )
  expect(addressFrom(' webcal://example.org/a.ics ').href).toBe('https://example.org/a.ics')
})

test('a failed check names its cause', async () => {
  await expect(signIn(await listening(createTlsServer(certificateFor('127.0.0.1'))))).rejects.toThrow('certificate')
  const site = await serve((_, response) => response.end('<html>Welcome'))
  await expect(signIn(site)).rejects.toThrow('No CalDAV account')
  await expect(signIn(site.replace('http', 'https'))).rejects.toThrow('does not speak https')
  await expect(calendarJob({ accounts: [{ feed: site }] })).rejects.toThrow('not an iCalendar')
  const huge = await serve((_, response) => response.end(Buffer.alloc(21 * 1024 * 1024)))
  await expect(calendarJob({ accounts: [{ feed: huge }] })).rejects.toThrow('more than 20 MB')
})

test('a feed is read, knows a declined invitation, and keeps its address secret', async () => {
  let status = 200
  const declined = vevent('a', 'DTSTART:20270108T140000Z', 'ATTENDEE;PARTSTAT=DECLINED:mailto:me@example.org')
  const site = await serve((_, response) => response.writeHead(status).end(vcalendar(declined)))
  const job = await calendarJob({
    accounts: [{ feed: `${site}/private-token/basic.ics`, addresses: 'Me@example.org' }],
  })
  const events = await job.events('2027-01-08')
  expect(events).toMatchObject([{ busy: false, answer: 'declined', read_only: true }])
  await expect(job.propose('add', { title: 'A', start: '2027-01-08', end: '2027-01-08' })).rejects.toThrow('read-only')
  status = 404
  const finding = await job.read('list_events', { from: '2027-01-08', to: '2027-01-08' })
  expect(job.problems[0]).toContain('Copy the address again')
  expect(JSON.stringify([job.saved, job.problems, finding, events])).not.toContain('private-token')
})

test('a list that the server cuts short is not taken for an empty calendar', async () => {
  const found = `<propstat><status>HTTP/1.1 200 OK</status><prop><current-user-principal><href>/</href></current-user-principal>
    <calendar-home-set><href>/</href></calendar-home-set><resourcetype><calendar/></resourcetype></prop></propstat>`
  const site = await serve(({ method }, response) => {
    const body = method === 'REPORT' ? '<status>HTTP/1.1 507 Insufficient Storage</status>' : found
    response
      .writeHead(207)
      .end(`<multistatus xmlns="DAV:"><response><href>/home/</href>${body}</response></multistatus>`)
  })
  const { warnings } = await (await signIn(site)).read('free_time', { from: '2027-01-08', to: '2027-01-08' })
  expect(warnings).toEqual([expect.stringContaining('left out some of the events')])
})
