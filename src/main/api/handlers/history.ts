import type { Handlers, Services } from './index.ts'

type HistoryHandlers = Pick<Handlers, 'history.search' | 'history.summary' | 'history.conversation' | 'jobs.archive'>

export function historyHandlers({ engine }: Services): HistoryHandlers {
  return {
    'history.search': ['read', (params) => engine.browsing.search(params)],
    'history.summary': ['read', (params) => engine.browsing.summary(params)],
    'history.conversation': ['read', ({ jobId }) => engine.browsing.conversation(jobId)],
    'jobs.archive': ['write', (params, { by }) => engine.view(engine.browsing.archive(params, by))],
  }
}
