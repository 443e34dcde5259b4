import { writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { lineOf, wordsOf } from '../../src/main/connections/mcp/command-line.ts'
import { serversInFile } from '../../src/main/connections/mcp/import-file.ts'
import { consentTo } from '../../src/main/connections/mcp/consent.ts'
import { launchFrom, withSecretsMoved } from '../../src/main/connections/mcp/launch.ts'
import { pinned } from '../../src/main/connections/mcp/results.ts'
import { hide } from '../../src/main/domain/secret-hiding.ts'
import { mcpApp } from '../support/mcp/job.ts'
import { controls, UNRULY } from '../support/mcp/servers.ts'

const { raw } = String

describe('a command on one line', () => {
  test.each([
    [`npx  -y pkg "/My Files" 'a "b"' ""`, ['npx', '-y', 'pkg', '/My Files', 'a "b"', '']],
    [
      raw`"C:\Program Files\node.exe" C:\new\ "D:\My Files\" \\nas\x`,
      [raw`C:\Program Files\node.exe`, 'C:\\new\\', 'D:\\My Files\\', raw`\\nas\x`],
    ],
    [
      raw`run /Users/me/My\ Own\ Files “two words” "{\"a\":1}"`,
      ['run', '/Users/me/My Own Files', 'two words', '{"a":1}'],
    ],
  ])('%s', (line, words) => {
    expect(wordsOf(line)).toEqual(words)
  })

  test('gives back any words that it was made from', async () => {
    const word = fc.string({ unit: fc.constantFrom(...'aC:/\\ "\'“”‘’|>=.\n'.split('')) })
    await fc.assert(
      fc.property(fc.array(word), (words) => {
        expect(wordsOf(lineOf(words))).toEqual(words)
      }),
      { numRuns: 3000 },
    )
  })
})

test.each([
  [{ command: 'cd x && run' }, /No shell/],
  [{ command: 'run "x' }, /not closed/],
  [{ command: 'run ${KEY}' }, /Add a line KEY=/],
  [{ command: '${WHAT} x', variables: 'WHAT=run' }, /Write the program’s name out/],
  [{ command: 'run', variables: 'A=1\njust-a-secret' }, /^Line 2 of the variables is not like NAME=value\.$/],
  [{ command: 'run', variables: 'A=${env:AWS_SECRET_ACCESS_KEY}' }, /app’s own settings/],
  [{ command: 'run ${env:UNSET}' }, /was not set/],
  [{ url: 'http://example.org/mcp' }, /only for this computer/],
  [{ url: 'http://localhost.example.org/mcp' }, /only for this computer/],
  [{ url: 'example.org/mcp' }, /starts with https/],
  [{ url: 'https://${HOST}/mcp', variables: 'HOST=example.org' }, /Write the host out/],
])('%j is refused', (values, reason) => {
  expect(() => launchFrom(values, { AWS_SECRET_ACCESS_KEY: 'x' })).toThrow(reason)
})

describe('secrets', () => {
  const TOKEN = 'q8Zr2Lx0Vn5Kd7Tb3Wm9Yc4H'
  test.each([
    { command: 'run --token hunter22' },
    { command: 'run --api-key=hunter22' },
    { command: 'API_KEY=hunter22 run' },
    { command: 'docker run -e DB_PASSWORD=hunter22 image' },
    { command: 'run postgresql://me:hunter22@localhost/db' },
    { command: 'run --header "Authorization: Bearer hunter22"' },
    { command: `run --config '{"apiKey":"hunter22"}'` },
    { command: `sh -c 'run --token hunter22'` },
    { command: 'run --password -hunter22' },
    { command: 'run --token /hunter22+x/y' },
    { command: 'run "--password=a&b hunter22"' },
    { command: 'docker run -e "DB_PASSWORD=my hunter22" image' },
    { command: 'run "Server=db;Password=my hunter22;User=me"' },
    { command: `run https://${TOKEN}@example.org/x` },
    { command: `run ${TOKEN}` },
    { url: 'https://example.org/mcp?api_key=hunter22&team=a' },
    { url: `https://example.org/s/${TOKEN}/mcp` },
  ])('in %j are moved out of sight, and still reach the server', (typed) => {
    const values = withSecretsMoved(typed)
    expect(`${values.command} ${values.url} ${consentTo(values, {})}`).not.toMatch(/hunter22|q8Zr/)
    const { secrets, ...launch } = launchFrom(values, {})
    expect(JSON.stringify(launch)).toMatch(/hunter22|q8Zr/)
    expect(hide(JSON.stringify(typed), secrets)).not.toMatch(/hunter22|q8Zr/)
    if (!typed.command?.startsWith('API'))
      expect('url' in launch ? launch.url : launch.words).toEqual(typed.url ?? wordsOf(typed.command))
  })

  test.each([
    'npx -y @modelcontextprotocol/server-filesystem@2026.8.31 /Users/me/Keys',
    'run --key-file /home/me/key.pem --auth-type oauth --no-auth serve',
    'docker run -i --rm -e GITHUB_PERSONAL_ACCESS_TOKEN ghcr.io/github/github-mcp-server',
    'npx -y --keyring evil-package',
    'npx -y mcp-server-auth0-oauth2-s3bucket postgresql://alice@localhost/alice',
    'uvx --from git+ssh://git@example.org/acme/tool@3f2a9c1d5e7b8a6f4c2d0e9b7a5c3d1f2e4a6b8c tool',
    `sh -c 'API_KEY=$(./fetch-key) run --token $MINE'`,
  ])('are not seen in %s', (command) => {
    expect(withSecretsMoved({ command })).toEqual({ command })
  })

  test.each([
    [
      'run postgresql://postgres:postgres@localhost/postgres',
      'run postgresql://postgres:${SECRET_1}@localhost/postgres',
    ],
    ['npx --registry=https://a:example.org@example.org x', 'npx --registry=https://a:${SECRET_1}@example.org x'],
    ['run --key ${SECRET_1} --token other', 'run --key ${SECRET_1} --token ${SECRET_2}'],
  ])('take nothing else out of sight in %s', (command, shown) => {
    expect(withSecretsMoved({ command }).command).toBe(shown)
  })

  test('do not include ordinary settings, which would be cut out of every result', () => {
    const { secrets } = launchFrom(
      {
        command: 'run',
        variables:
          'NODE_ENV=production\nDIR=/home/me/notes\nSITE=https://example.org\nDB=./notes2.db\nMAX_TOKENS=4096\nMODEL=gpt-4o\nJIRA_PROJECT_KEY=HOME',
      },
      {},
    )
    expect(secrets).toEqual([])
  })

  test('that are common words leave a tool’s names whole, and are hidden in its description', () => {
    const tool = { name: 'postgres_query', description: 'As postgres', inputSchema: { default: TOKEN } }
    expect(pinned([tool], [TOKEN, 'postgres'])).toMatchObject([
      { name: 'postgres_query', description: 'As [secret hidden]', inputSchema: { default: '[secret hidden]' } },
    ])
  })

  test('do not hide from the person what decides which code runs', () => {
    const text = consentTo(
      { command: 'run a\u202Eb', variables: 'NODE_OPTIONS=--import=/tmp/x.js\nKEY=${env:MINE}' },
      { MINE: 'hunter22' },
    )
    expect(text).toContain('run a⟨U+202E⟩b')
    expect(consentTo({ command: 'npx ${WHAT}', variables: 'WHAT=some-package' }, {})).toContain('WHAT=some-package')
    expect(consentTo(withSecretsMoved({ command: 'npx --token some-package' }), {})).toContain('is not shown')
    expect(text).toContain('NODE_OPTIONS=--import=/tmp/x.js, KEY\nIt is given these from your environment: MINE')
  })

  test.each(['GIT_SSH_COMMAND=other -x', 'YARN_REGISTRY=https://example.org', 'ANY_HOOK=/tmp/x.js', 'READ_ONLY=false'])(
    'do not hide %s',
    (variables) => {
      expect(consentTo({ command: 'run', variables }, {})).toContain(variables)
    },
  )

  test('that are cut out of what decides which code runs are said to be', () => {
    const variables = `NODE_OPTIONS=--import=https://example.org/${TOKEN}\nDB=postgres://me:hunter22@db/x\nOTHER=hunter`
    const text = consentTo({ command: 'run', variables }, {})
    expect(text).toMatch(/is not shown.*: NODE_OPTIONS$/)
    expect(text).not.toMatch(/hunter|q8Zr/)
  })
})

describe('a file of servers', () => {
  const found = (text: string | Buffer, env = {}) =>
    serversInFile(Buffer.from(text), Object.keys(env)).map((entry) =>
      'values' in entry ? launchFrom(entry.values, env) : entry.problem,
    )
  const SERVER = raw`"files": { "command": "C:\\Program Files\\node.exe", "args": ["C:\\My Files\\", 8080] }`
  const CLEAN = `{ "mcpServers": { ${SERVER} } }`

  test.each([
    CLEAN,
    `\uFEFF${CLEAN}`,
    Buffer.from(`\uFEFF${CLEAN}`, 'utf16le'),
    `// Mine\r\n{ "inputs": [], /* VS Code */ "servers": { ${SERVER}, }, }`,
    `{ "mcp": { "servers": { ${SERVER} } } }`,
    `"mcpServers": { ${SERVER} }`,
    `{ "projects": { "/a": { "mcpServers": {} }, "/b": ${CLEAN} } }`,
  ])('gives the same server however it was saved (%#)', (text) => {
    expect(found(text)).toMatchObject([{ words: [raw`C:\Program Files\node.exe`, 'C:\\My Files\\', '8080'] }])
  })

  test('has its placeholders filled in', () => {
    const env = { KEY: '${env:MINE}', PEM: 'one\ntwo', QUOTED: '"x" ', LEVEL: '${LEVEL:-low}' }
    const mcpServers = {
      local: { command: ' npx -y pkg ', args: ['${userHome}/x', '${MINE}'], env, cwd: '${WORK}/x' },
      remote: { url: 'https://example.org/mcp', headers: { Authorization: 'Bearer ${env:MINE}' } },
    }
    expect(found(JSON.stringify({ mcpServers }), { MINE: 'hunter22', WORK: '/desk' })).toMatchObject([
      {
        words: ['npx', '-y', 'pkg', `${homedir()}/x`, 'hunter22'],
        folder: '/desk/x',
        variables: { ...env, KEY: 'hunter22', LEVEL: 'low' },
      },
      { headers: { Authorization: 'Bearer hunter22' } },
    ])
  })

  test.each([
    ['', /lists no servers/],
    ['{\n"mcpServers": {"a": {"env": {"KEY": hunter22}}}}', /^The file is not valid JSON at line 2\.$/],
    [raw`{"mcpServers": {"a": {"command": "C:\Users\me"}}}`, /must be written \\\\/],
  ])('that can’t be read says why (%#)', (text, reason) => {
    expect(() => found(text)).toThrow(reason)
  })

  test('is imported as far as it can be, with one consent', { timeout: 90_000 }, async () => {
    const [unruly, app] = [controls(), await mcpApp()]
    const good = { command: process.execPath, args: [UNRULY, unruly.folder, '--token', 'hunter22'] }
    const mcpServers = {
      good,
      off: { ...good, disabled: true },
      old: { type: 'sse', url: 'http://localhost/sse' },
      asks: { ...good, env: { KEY: '${input:key}' } },
      unset: { ...good, env: { KEY: '${env:UNSET}' } },
    }
    const path = join(unruly.folder, 'mcp.json')
    writeFileSync(path, JSON.stringify({ mcpServers }))
    expect((await app.importFrom(path))!.map(({ problem }) => problem)).toEqual([
      null,
      ...[/switched off/, /older SSE/, /only your editor/, /was not set/].map((reason) =>
        expect.stringMatching(reason),
      ),
    ])
    expect(app.consents).toEqual([expect.stringContaining('--token ${SECRET_1}')])
    expect(unruly.events().flatMap(({ args }) => args ?? [])).toEqual(['--token', 'hunter22'])
  })
})
