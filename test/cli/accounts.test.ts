import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, it, onTestFinished } from 'vitest'
import { PLANTED } from '../secrets/planted.ts'
import { filesIn, leaks } from '../secrets/search.ts'
import { vcalendar } from '../support/calendar/text.ts'
import { commandLine } from '../support/cli.ts'

async function secretFeed() {
  const server = createServer((_request, response) => response.end(vcalendar()))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/${PLANTED['calendar.feed']}.ics`
}

it(
  'adds an account with its secret from standard input, and says what supplies it later',
  { timeout: 90_000 },
  async () => {
    const [cli, feed] = [commandLine(), await secretFeed()]
    const { out } = await cli.start(['account', 'add', 'calendar', 'feed', 'name=Work'], { input: `${feed}\n` }).ended
    expect(out).toMatch(/Added acc_\w+ +calendar +Work\n.*only in memory, until this command ends.*WD_CALENDAR_FEED/)
    const { accounts } = await cli.json('account', 'list')
    const [{ id }] = accounts
    const places = { out, accounts: JSON.stringify(accounts), ...filesIn(cli.folder) }
    expect(leaks({ feed: PLANTED['calendar.feed'] }, places)).toEqual([])

    expect(await cli.json('account', 'test', id)).toMatchObject({
      exit: 1,
      error: { message: expect.stringMatching(/WD_CALENDAR_FEED/) },
    })
    const supplied = commandLine({ WD_DATA_DIR: cli.folder, WD_CALENDAR_FEED: feed })
    expect(await supplied.json('account', 'test', id)).toMatchObject({ exit: 0, account: { problem: null } })
    expect(await cli.json('account', 'remove', id)).toMatchObject({ exit: 0, removed: { id } })
    expect((await cli.json('account', 'test', id)).error.code).toBe('not_found')
  },
)

it.each([
  [['calendar', 'feed', 'feed=planted-secret'], /is a secret/],
  [['calendar', 'feed', 'planted-secret'], /NAME=VALUE/],
  [['calendar', 'feed'], /"feed" is needed/],
  [['calendar', 'another', 'username=me'], /"url" is missing/],
  [['calendar', 'f'], /Name one of these presets/],
  [['bank'], /mail, calendar/],
])('refuses to add %j, and repeats no value', async (args, cause) => {
  const { exit, error } = await commandLine().json('account', 'add', ...args)
  expect([exit, error.message]).toEqual([1, expect.stringMatching(cause)])
  expect(error.message).not.toContain('planted-secret')
})
