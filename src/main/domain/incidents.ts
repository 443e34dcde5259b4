// What any layer may tell the log. No field can hold free text: each is a number or a word of the app's own.
import { channel } from 'node:diagnostics_channel'
import type { Method } from '../../../schemas/api.ts'
import type { Stop } from '../../../schemas/types.generated.ts'

/** As Electron words it. */
type WhyGone =
  | 'clean-exit'
  | 'abnormal-exit'
  | 'killed'
  | 'crashed'
  | 'oom'
  | 'launch-failed'
  | 'integrity-failure'
  | 'memory-eviction'

type Failed = 'uncaught' | 'shell' | 'engine' | 'job' | 'worker' | 'child_process' | 'preload' | 'certificates'

/** Of an `error`, the log keeps the class, the code and the places in the app's own files. Never the message. */
export type Incident =
  | { event: 'opened' | 'closed' | 'page_unresponsive' }
  | { event: 'failed'; where: Failed; error: unknown }
  | { event: 'refused'; method: Method | null; error: unknown }
  | { event: 'job_stopped'; reason: Stop['reason'] }
  | { event: 'child_process_ended'; exitCode: number | null; signal: NodeJS.Signals | null }
  | { event: 'page_gone' | 'chromium_process_gone'; reason: WhyGone; exitCode: number }

const incidents = channel('who-decides:incident')

/** Does nothing until a shell has started the log. */
export function note(incident: Incident): void {
  incidents.publish(incident)
}

export function onIncident(listener: (incident: Incident) => void): void {
  incidents.subscribe((incident) => listener(incident as Incident))
}
