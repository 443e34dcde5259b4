// The real app with a granted folder, and a scripted model.
import { mkdirSync, readdirSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import type { PacketDraft } from '../../schemas/types.generated.ts'
import type { Clock } from '../../src/main/domain/time.ts'
import { entriesOf, modelServer, testApp } from '../support/app.ts'
import { tempFolder } from '../support/folder.ts'
import type { Turn } from '../support/model/server.ts'

type Files = Record<string, string | Uint8Array>

export const GIVE_UP = { tool: 'ask_person', input: { question: 'What now?' } }
export const DONE = { tool: 'finish', input: { result: 'done', words: 'There you are.' } }
export const LIST = { tool: 'list_files' }

export const saving = (...inputs: object[]) => ({
  tool: 'request_decision',
  input: {
    options: [{ batch: true, actions: inputs.map((input) => ({ kind: 'documents.save', input })) }],
    reason: 'They belong there.',
  },
})

export function put(folder: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
}

/** Hidden ones too. */
export const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .toSorted()

export const uploads = (files: Files) =>
  Object.entries(files).map(([name, content]) => ({ name, base64: Buffer.from(content).toString('base64') }))

/** The granted folder is `Papers`, in `home`. The app keeps its data in `dataAt`, also in `home`. */
export async function desk(
  files: Files = {},
  { dataAt = 'data', ...options }: { dataAt?: string; clock?: Clock } = {},
) {
  const home = realpathSync(tempFolder())
  const papers = join(home, 'Papers')
  mkdirSync(papers)
  put(papers, files)
  put(home, { 'outside/secret.txt': 'the secret' })
  const model = await modelServer([GIVE_UP])
  const t = await testApp({ ...options, env: { ...model.env, WD_DATA_DIR: join(home, dataAt) } })

  async function grant(path: string) {
    const params = { connection: 'documents', values: { path } }
    const agreedTo = await t.ask('accounts.save', params).catch((error) => {
      if (error.code !== 'needs_consent') throw error
      return error.message
    })
    return t.ask('accounts.save', { ...params, agreedTo })
  }
  const account = await grant(papers)

  const packet = (dropped: Files = {}): PacketDraft => ({
    objective: 'See to my papers.',
    zone: 'UTC',
    reads: [{ connection: 'documents', accounts: [account.id], files: uploads(dropped) }],
    actions: ['documents.save'],
    limits: {},
  })

  function run(turns: Turn[], draft = packet()) {
    model.script = [...turns, GIVE_UP]
    return t.start(draft)
  }

  /** What the model is told for one call: the result, or the reason that it was refused. */
  async function told(tool: string, input: object, dropped: Files = {}) {
    await run([{ tool, input }], packet(dropped))
    const { text, isError } = model.calls.at(-1)!.toolResults.at(-1)!
    return isError || !text.startsWith('{') ? text : JSON.parse(text)
  }

  return { t, model, home, papers, account, grant, packet, run, told }
}

export const corrections = (view) => entriesOf(view, 'correction').map(({ reason }) => reason)
