// Each state has its own icon and words, so colour is never the only signal.
import * as icons from 'lucide-react'
import type { Fate } from '../../../schemas/types.generated.ts'
import type { JobState } from '../../../schemas/views.ts'

export interface Look {
  icon: icons.LucideIcon
  tone: 'neutral' | 'accent' | 'good' | 'caution' | 'bad'
}

export const STATE_LOOKS: Record<JobState, Look> = {
  working: { icon: icons.LoaderCircle, tone: 'accent' },
  needs_decision: { icon: icons.Hand, tone: 'accent' },
  approved: { icon: icons.Timer, tone: 'accent' },
  executing: { icon: icons.LoaderCircle, tone: 'accent' },
  waiting: { icon: icons.Clock, tone: 'neutral' },
  stopped: { icon: icons.CirclePause, tone: 'caution' },
  completed: { icon: icons.CircleCheck, tone: 'good' },
  submitted: { icon: icons.Send, tone: 'accent' },
  attested: { icon: icons.UserCheck, tone: 'good' },
  handed_off: { icon: icons.HandHelping, tone: 'accent' },
  partly_done: { icon: icons.Contrast, tone: 'caution' },
  done_differently: { icon: icons.EqualNot, tone: 'caution' },
  not_done: { icon: icons.CircleX, tone: 'bad' },
  unknown: { icon: icons.CircleHelp, tone: 'caution' },
  answered: { icon: icons.BookOpenCheck, tone: 'good' },
  nothing_to_do: { icon: icons.CircleMinus, tone: 'neutral' },
  no_match: { icon: icons.SearchX, tone: 'neutral' },
  rejected: { icon: icons.ThumbsDown, tone: 'neutral' },
  expired: { icon: icons.Hourglass, tone: 'neutral' },
  cancelled: { icon: icons.Ban, tone: 'neutral' },
}

export const FATE_LOOKS: Record<Fate, Look> = {
  done: STATE_LOOKS.completed,
  different: STATE_LOOKS.done_differently,
  not_done: STATE_LOOKS.not_done,
  unknown: STATE_LOOKS.unknown,
  skipped: { icon: icons.CircleDashed, tone: 'neutral' },
  left_out: { icon: icons.CircleMinus, tone: 'neutral' },
}
