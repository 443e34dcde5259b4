import type { ApiResults, Method } from '../../../../schemas/api.ts'
import type { Actor, ApiParams } from '../../../../schemas/types.generated.ts'
import type { AppStatus } from '../../../../schemas/views.ts'
import type { Engine } from '../../engine/engine.ts'
import { accountHandlers } from './accounts.ts'
import { auditHandlers } from './audit.ts'
import { exportHandlers } from './exports.ts'
import type { Dialogs, Files } from '../files.ts'
import { historyHandlers } from './history.ts'
import type { Visitor } from '../lock.ts'
import { diagnostics } from '../log/diagnostics.ts'
import { routineHandlers } from './routines.ts'

export interface Caller {
  by: Actor
  visitor: Visitor
}

/**
 * `open` works while locked and `read` in watch mode too. `write` needs the lock open and the data folder owned:
 * it is all that changes something, uses a secret or reaches another machine. `export` needs only the lock open.
 */
export type Access = 'open' | 'read' | 'export' | 'write'

type Handler<M extends Method> = (params: ApiParams[M], caller: Caller) => ApiResults[M] | Promise<ApiResults[M]>

export type Handlers = { [M in Method]: [Access, Handler<M>] }

/** What lists jobs, and so is answered without waiting for the connections to load. */
export const NEEDS_NO_CONNECTIONS = new Set<Method>([
  'lock.status',
  'app.status',
  'jobs.list',
  'settings.get',
  'decider.get',
  'history.search',
])

export interface Services {
  engine: Engine
  status: () => Promise<AppStatus>
  appChanged: () => void
  files: Files
  dialogs: Dialogs | undefined
  folder: string
  /** Puts text on the system's clipboard. Only the desktop app can. */
  copy: ((text: string) => Promise<void>) | undefined
}

export function handlersFor(services: Services): Handlers {
  const { engine, status, appChanged } = services
  const job = async (jobId: string | Promise<string>): Promise<ApiResults['jobs.get']> => engine.view(await jobId)
  const announced = <Value>(value: Value): Value => {
    appChanged()
    return value
  }
  return {
    ...accountHandlers(services),
    ...historyHandlers(services),
    ...auditHandlers(services),
    ...exportHandlers(services),
    ...routineHandlers(services),
    'app.status': ['read', status],
    'diagnostics.copy': [
      'export',
      async (_none, { by }) => {
        const text = await diagnostics(services.folder)
        const copy = by.channel === 'window' ? services.copy : undefined
        await copy?.(text)
        return { text, isCopied: copy !== undefined }
      },
    ],
    'connections.list': ['read', () => engine.accounts.connections()],
    'connections.inspectFile': ['write', (params) => engine.inspectFile(params)],
    'jobs.readyMade': ['write', () => engine.readyMade()],
    'jobs.draft': ['write', (params) => engine.draft(params)],
    'jobs.create': ['write', (params) => job(engine.create(params))],
    'jobs.list': ['read', (params) => engine.list(params)],
    'jobs.get': ['read', ({ jobId }) => engine.view(jobId)],
    'jobs.follow': ['write', ({ jobId }) => job(engine.follow(jobId))],
    'jobs.cancel': ['write', ({ jobId }, { by }) => engine.view(engine.cancel(jobId, by))],
    'jobs.retry': ['write', (params, { by }) => engine.view(engine.retry(params, by))],
    'jobs.resume': ['write', async () => (await engine.resume()).map((jobId) => engine.view(jobId))],
    'requests.find': ['read', ({ requestId }) => engine.view(engine.jobOf(requestId))],
    'requests.decide': ['write', (params, { by }) => job(engine.decide(params, by))],
    'requests.editForm': ['write', (params) => engine.editForm(params)],
    'requests.snooze': ['write', (params, { by }) => engine.view(engine.snooze(params, by))],
    'decisions.withdraw': ['write', ({ decisionId }, { by }) => engine.view(engine.withdraw(decisionId, by))],
    'settings.get': ['read', () => engine.settings.get()],
    'settings.update': ['write', (changes) => announced(engine.settings.update(changes))],
    'model.get': ['read', () => engine.models.setup()],
    'model.save': ['write', (params) => engine.saveModel(params).then(announced)],
    'model.list': ['write', (trial) => engine.models.list(trial)],
    'model.test': ['write', (trial) => engine.models.test(trial)],
    'decider.get': ['read', () => engine.decider.setup()],
    'decider.save': ['write', (params) => engine.decider.save(params).then(announced)],
    'decider.check': ['write', () => engine.decider.check()],
    'usage.days': ['read', (params) => engine.usage(params)],
    'attention.add': ['write', (params) => engine.attention.add(params)],
    'attention.estimate': ['write', (params) => engine.attention.estimate(params)],
    'attention.summary': ['read', (params) => engine.attention.summary(params)],
    'lock.status': ['open', (_none, { visitor }) => visitor.status()],
    'lock.signIn': ['open', ({ passcode }, { visitor }) => visitor.signIn(passcode)],
    'lock.signOut': ['open', (_none, { visitor }) => visitor.signOut()],
    'lock.setPasscode': ['write', ({ current, passcode }, { visitor }) => visitor.setPasscode(current, passcode)],
  }
}
