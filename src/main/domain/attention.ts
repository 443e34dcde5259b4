import type { Attention, JobState } from '../../../schemas/views.ts'
import { MINUTE } from './time.ts'

type TimeSpent = Omit<Attention, 'minutesSaved'>

/** The person's estimate less the time that the job took of them, to one decimal and never below zero. */
export function minutesSaved({ manualMinutes, activeMs }: TimeSpent): number {
  return Math.round(Math.max(0, manualMinutes - activeMs / MINUTE) * 10) / 10
}

export function attentionOf(state: JobState, { activeMs, manualMinutes }: TimeSpent): Attention {
  const spent = { activeMs, manualMinutes }
  return { ...spent, minutesSaved: state === 'completed' ? minutesSaved(spent) : null }
}
