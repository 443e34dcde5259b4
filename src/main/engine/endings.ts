import type * as T from '../../../schemas/types.generated.ts'
import type { History } from '../domain/history.ts'
import { note } from '../domain/incidents.ts'
import type { Failure } from '../domain/model.ts'
import { reportOn } from '../domain/outcome.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { clip } from '../domain/text.ts'
import { type Parts, recordHead } from './parts.ts'

export function report(parts: Parts, history: History, ending: T.Ending, doubts: string[] = []): T.Report {
  return { ...recordHead(parts, 'rep', history.jobId), ...reportOn(history, ending, doubts) }
}

export function stop(parts: Parts, jobId: T.Id, { reason, message, fix }: Failure, agentWords = ''): T.Stop {
  note({ event: 'job_stopped', reason })
  return {
    ...recordHead(parts, 'stp', jobId),
    reason,
    message: clip(message, 4000),
    fix: clip(fix, 1000),
    agentWords: clip(agentWords, 2000) || null,
  }
}

/** An error that no step dealt with, as a reason to stop the job. */
export function failureFrom(error: unknown): Failure {
  note({ event: 'failed', where: 'job', error })
  const message = messageOf(error)
  switch (error instanceof Refusal ? error.code : null) {
    case 'record_altered':
      return {
        reason: 'record_altered',
        message,
        fix: 'Nothing more will be done for it. Cancel it and start a new job.',
      }
    case 'model_not_set_up':
      return { reason: 'model_not_set_up', message, fix: 'Set up a model, then try again.' }
    case 'service_down':
    case 'storage_failed':
      return { reason: 'service_down', message, fix: 'Put that right, then try again.' }
    default:
      return {
        reason: 'internal_error',
        message: `Who Decides itself failed: ${message}`,
        fix: 'Try again: nothing will be done twice. If it fails again, please report it.',
      }
  }
}
