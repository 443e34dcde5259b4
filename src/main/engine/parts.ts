import type { AppEvent } from '../../../schemas/api.ts'
import type { Id, Instant } from '../../../schemas/types.generated.ts'
import type { AgentLayer } from '../domain/agent.ts'
import { type Clock, instant } from '../domain/time.ts'
import type { Store } from '../store/store.ts'
import type { AccountBook } from './accounts.ts'
import type { Catalogue } from './catalogue.ts'
import type { DeciderSetting } from './decider-setting.ts'
import type { Models } from './models.ts'

export type EngineEvent =
  | { type: 'changed'; jobId: Id }
  /** An open request is nearing its deadline, or its snooze is over. */
  | { type: 'reminder'; jobId: Id }
  /** Something failed that could not be written to the job itself. Null says that it has passed. */
  | { type: 'problem'; message: string | null }
  | { type: 'accounts_changed' }
  | { type: 'routines_changed' }
  | { type: 'chain_broken' }
  /** All the data has been replaced by a backup's. */
  | { type: 'restored' }
  | (AppEvent & { type: 'progress' })

/** What each part of the engine works with. */
export interface Parts {
  store: Store
  clock: Clock
  catalogue: Catalogue
  newId: (prefix: string) => Id
  agent: () => Promise<AgentLayer>
  models: Models
  decider: DeciderSetting
  accounts: AccountBook
  emit: (event: EngineEvent) => void
  /** Runs `work` as the folder's owner, becoming that briefly if need be. It is left undone if another process stays owner. */
  asOwner: (patience: number, work: (parts: Parts) => void) => Promise<void>
}

/** The fields that every record starts with. */
export function recordHead({ newId, clock }: Parts, prefix: string, jobId: Id): { id: Id; jobId: Id; at: Instant } {
  return { id: newId(prefix), jobId, at: instant(clock.now()) }
}
