import { randomInt } from 'node:crypto'
import type { AgentLayer, RunAgent } from '../domain/agent.ts'
import type { Connection } from '../domain/connection.ts'
import type { Keychain } from '../domain/keychain.ts'
import { Refusal } from '../domain/refusal.ts'
import { type Clock, systemClock } from '../domain/time.ts'
import { ownDataFolder } from '../store/ownership.ts'
import { openStore } from '../store/store.ts'
import { AccountBook } from './accounts.ts'
import { Catalogue } from './catalogue.ts'
import { DeciderSetting } from './decider-setting.ts'
import { Engine } from './engine.ts'
import { Models } from './models.ts'
import type { Parts } from './parts.ts'
import { Secrets } from './secrets.ts'

export interface EngineOptions extends Pick<Parts, 'emit'> {
  folder: string
  env: NodeJS.ProcessEnv
  /** How many milliseconds to wait for another process to give up the folder. Null opens it for reading only. */
  ownWithin: number | null
  /** Without one, secrets are held in memory. */
  keychain?: Keychain
  clock?: Clock
  newId?: Parts['newId']
  connections?: Connection[]
  runAgent?: RunAgent
}

const ID_LETTERS = '0123456789abcdefghjkmnpqrstvwxyz'

/** 80 random bits, with none of the letters that are mistaken for digits. */
function randomId(prefix: string): string {
  return `${prefix}_${Array.from({ length: 16 }, () => ID_LETTERS[randomInt(ID_LETTERS.length)]).join('')}`
}

async function openParts(options: EngineOptions): Promise<{ parts: Parts; release: () => void }> {
  const { folder, env, ownWithin, emit, keychain = null, runAgent, clock = systemClock, newId = randomId } = options
  // The agent's SDK is most of the app's code, so it is loaded when it is first needed.
  let layer: AgentLayer | undefined
  const agent: Parts['agent'] = async () =>
    (layer ??= { ...(await import('../agent/index.ts')).agentLayer, ...(runAgent && { runAgent }) })
  const release = ownWithin === null ? (): void => {} : await ownDataFolder(folder, ownWithin)
  try {
    const store = openStore(folder, {
      isOwner: ownWithin !== null,
      clock,
      newId,
      committed: (jobId) => emit({ type: 'changed', jobId }),
      broken(stopped) {
        for (const jobId of stopped) emit({ type: 'changed', jobId })
        emit({ type: 'chain_broken' })
      },
    })
    const catalogue = new Catalogue(
      async () => options.connections ?? (await import('../connections/registry.ts')).builtInConnections(folder, env),
    )
    const secrets = new Secrets(store, keychain)
    const models = new Models({ store, agent, env, secrets })
    const decider = new DeciderSetting({ store, clock, secrets, env })
    const accounts = new AccountBook({ store, catalogue, clock, newId, secrets, env, emit })
    const asOwner: Parts['asOwner'] = async (patience, work) =>
      ownWithin === null ? ownBriefly({ ...options, ownWithin: patience }, work) : work(parts)
    const parts = { store, clock, catalogue, newId, agent, models, decider, accounts, emit, asOwner }
    return { parts, release }
  } catch (error) {
    release()
    throw error
  }
}

async function ownBriefly(options: EngineOptions, work: (parts: Parts) => void): Promise<void> {
  const opened = await openParts(options).catch((error: unknown) => {
    if (error instanceof Refusal && error.code === 'data_folder_busy') return null
    throw error
  })
  if (!opened) return
  try {
    await opened.parts.catalogue.load()
    work(opened.parts)
  } finally {
    opened.parts.store.close()
    opened.release()
  }
}

export async function openEngine(options: EngineOptions): Promise<Engine> {
  const { parts, release } = await openParts(options)
  return new Engine(parts, release)
}
