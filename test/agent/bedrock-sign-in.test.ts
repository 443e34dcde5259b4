import { createHash } from 'node:crypto'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import type { ModelSecret } from '../../schemas/types.generated.ts'
import type { BedrockSettings } from '../../src/main/agent/providers/bedrock-sign-in.ts'
import { send, WIRES } from '../support/model/server.ts'
import { json } from '../support/model/wire.ts'
import { scripted, serve, setEnv, trial } from '../support/provider-trial.ts'

type Choice = Pick<BedrockSettings, 'signIn' | 'profile'>

const ROLE = 'role_arn = arn:aws:iam::111122223333:role/dummy'
const SSO = 'sso_account_id = 111122223333\nsso_role_name = dummy'
const LATER = new Date(Date.now() + 3_600_000)
const ASSUMED = `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ASSUMED</AccessKeyId>
<SecretAccessKey>dummy</SecretAccessKey><SessionToken>hush-token</SessionToken>
<Expiration>${LATER.toISOString()}</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`

function writeHome() {
  const home = mkdtempSync(join(tmpdir(), 'wd-aws-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const script = join(home, 'credentials.cjs')
  writeFileSync(script, `console.log('{"Version":1,"AccessKeyId":"PROCESS","SecretAccessKey":"dummy"}')`)
  const keys = (id: string) => `aws_access_key_id = ${id}\naws_secret_access_key = dummy`
  const session = 'sso_start_url = https://sso.invalid/start\nsso_region = us-east-1'
  const sections = {
    default: keys('DEFAULT'),
    'profile work': keys('WORK'),
    'profile stray': keys('STRAY'),
    'profile process': `credential_process = "${process.execPath}" "${script}"`,
    'profile bad-process': `credential_process = "${process.execPath}" "${script}.missing" --password hush`,
    'profile role': `${ROLE}\nsource_profile = work`,
    'profile sso': `sso_session = current\n${SSO}`,
    'profile sso-expired': `sso_session = expired\n${SSO}`,
    'sso-session current': session,
    'sso-session expired': session,
    'profile ec2': `${ROLE}\ncredential_source = Ec2InstanceMetadata`,
    'profile container': `${ROLE}\ncredential_source = EcsContainer`,
    'profile via-ec2': `${ROLE}\nsource_profile = ec2`,
    'profile circle': `${ROLE}\nsource_profile = circle`,
  }
  const config = Object.entries(sections).map(([name, body]) => `[${name}]\n${body}\n`)
  writeFileSync(join(home, 'config'), config.join(''))
  const cache = join(home, '.aws', 'sso', 'cache')
  mkdirSync(cache, { recursive: true })
  for (const [name, expiresAt] of Object.entries({ current: LATER, expired: new Date(0) })) {
    const file = `${createHash('sha1').update(name).digest('hex')}.json`
    writeFileSync(join(cache, file), JSON.stringify({ accessToken: 'dummy', expiresAt }))
  }
  return home
}

/** A machine full of other sign-ins, whose metadata, STS and SSO addresses are all servers of this test. */
async function machine() {
  const { server, access } = await scripted('bedrock', [{ text: 'Hi' }])
  const metadata = await serve(createServer(), json(404, {}))
  const sts = await serve(createServer(), { status: 200, headers: {}, chunks: [ASSUMED] })
  const roleCredentials = { accessKeyId: 'SSO', secretAccessKey: 'dummy', sessionToken: 'dummy', expiration: +LATER }
  const sso = await serve(createServer(), json(200, { roleCredentials }))
  const home = writeHome()
  setEnv({
    HOME: home,
    AWS_CONFIG_FILE: join(home, 'config'),
    AWS_PROFILE: 'stray',
    AWS_ACCESS_KEY_ID: 'STRAY',
    AWS_SESSION_TOKEN: 'stray',
    AWS_BEARER_TOKEN_BEDROCK: 'stray',
    AWS_AUTH_SCHEME_PREFERENCE: 'sigv4',
    AWS_REGION: 'eu-west-3',
    AWS_DEFAULTS_MODE: 'auto',
    AWS_MAX_ATTEMPTS: '5',
    AWS_ENDPOINT_URL_STS: sts.origin,
    AWS_ENDPOINT_URL_SSO: sso.origin,
    AWS_EC2_METADATA_SERVICE_ENDPOINT: metadata.origin,
    AWS_CONTAINER_CREDENTIALS_FULL_URI: metadata.origin,
    AWS_CONTAINER_CREDENTIALS_RELATIVE_URI: undefined,
  })
  const signIn = (choice: Choice, secret: ModelSecret = {}) =>
    trial({ settings: { ...(access.settings as BedrockSettings), ...choice }, secret })
  return { server, metadata, signIn, home }
}

const signed = (id: string) => new RegExp(`^AWS4-HMAC-SHA256 Credential=${id}/\\d+/us-east-1/bedrock/`)
const profile = (profile?: string): Choice => ({ signIn: 'profile', profile })
const all = { apiKey: 'chosen', accessKeyId: 'CHOSEN', secretAccessKey: 'dummy' }

test.each<[Choice, RegExp]>([
  [{ signIn: 'api-key' }, /^Bearer chosen$/],
  [{ signIn: 'keys' }, signed('CHOSEN')],
  [profile(), signed('DEFAULT')],
  [profile('work'), signed('WORK')],
  [profile('process'), signed('PROCESS')],
  [profile('role'), signed('ASSUMED')],
  [profile('sso'), signed('SSO')],
])('%j is used, whatever else is about', async (choice, authorization) => {
  const { server, metadata, signIn } = await machine()
  expect((await signIn(choice, all)).error).toBeUndefined()
  expect(server.calls[0]?.headers.authorization).toMatch(authorization)
  expect(JSON.stringify(server.calls)).not.toContain('stray')
  expect(metadata.requests).toEqual([])
})

test.each<[Choice, RegExp]>([
  [{ signIn: 'api-key' }, /No API key.*WD_API_KEY/],
  [{ signIn: 'keys' }, /not set.*AWS_ACCESS_KEY_ID/],
  [profile('missing'), /missing.*AWS_PROFILE/],
  [profile('sso-expired'), /expired.*aws sso login/],
  [profile('bad-process'), /credential_process failed/],
  [profile('circle'), /cycle/],
  [profile('ec2'), /never asks/],
  [profile('via-ec2'), /never asks/],
  [profile('container'), /never asks/],
])('%j fails, and nothing else is tried', async (choice, told) => {
  const { server, metadata, signIn } = await machine()
  const { failure } = await signIn(choice)
  expect(metadata.requests).toEqual([])
  expect(failure).toMatchObject({ reason: 'model_credentials', transient: false })
  expect(`${failure?.message} ${failure?.fix}`).toMatch(told)
  expect(failure?.message).not.toContain('hush')
  expect(server.calls).toEqual([])
})

// With metadata disabled, as it is in every test, `auto` asks nothing anyway. A mode that is invalid shows who reads it.
test.each([undefined, 'role', 'sso'])('no client behind the profile %s reads the defaults mode', async (name) => {
  const { signIn } = await machine()
  setEnv({ AWS_DEFAULTS_MODE: 'invalid' })
  expect((await signIn(profile(name))).error).toBeUndefined()
})

test('an API key needs no AWS_BEARER_TOKEN_BEDROCK beside it', async () => {
  const { server, signIn } = await machine()
  setEnv({ AWS_BEARER_TOKEN_BEDROCK: undefined })
  await signIn({ signIn: 'api-key' }, all)
  expect(server.calls[0]?.headers.authorization).toBe('Bearer chosen')
})

test('a profile that was put right works without a restart', async () => {
  const { signIn, home } = await machine()
  expect((await signIn(profile('new'))).failure?.reason).toBe('model_credentials')
  writeFileSync(join(home, 'config'), '[profile new]\naws_access_key_id = NEW\naws_secret_access_key = dummy\n')
  expect((await signIn(profile('new'))).error).toBeUndefined()
})

test('credentials that a profile fetched are kept out of messages too', async () => {
  const { signIn } = await machine()
  const echo = await serve(WIRES.bedrock.createServer(), (response, { headers }) =>
    send(response, json(403, { message: `Signed with ${String(headers['x-amz-security-token'])}` })),
  )
  setEnv({ AWS_ENDPOINT_URL_BEDROCK_RUNTIME: echo.origin })
  expect((await signIn(profile('role'))).failure?.message).toContain('Signed with [secret hidden]')
})

test('AWS_ENDPOINT_URL alone overrides the endpoint', async () => {
  const { server, access } = await scripted('bedrock', [{ text: 'Hi' }])
  setEnv({ AWS_ENDPOINT_URL_BEDROCK_RUNTIME: undefined })
  await trial(access)
  expect(server.calls).toHaveLength(1)
})
