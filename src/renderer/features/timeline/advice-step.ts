// What the Decider said, in plain words.
import { CloudOff, EyeOff, MessageCircleQuestion, Route, Scale } from 'lucide-react'
import type { AdviceEvent } from '../../../../schemas/types.generated.ts'
import { percent } from '../decider/wording.ts'
import type { Step } from './steps.tsx'

const MEASURES: Record<string, string> = {
  injection: 'misleading instructions',
  grounded: 'based on what it knew',
  premature: 'too early',
}

const MISSED: Record<AdviceEvent['use'], string> = {
  guard: 'Not screened',
  routing: 'No model was chosen',
  review: 'Not reviewed',
  triage: 'Urgency not scored',
}

/** It changed nothing about how the job ran. */
export function isQuiet({ result }: AdviceEvent): boolean {
  return result === 'passed' || result === 'scored'
}

export function adviceInWords({ subject, probabilities, problem }: AdviceEvent): string {
  const measures = Object.entries(probabilities).map(([name, value]) => `${MEASURES[name] ?? name} ${percent(value)}`)
  const said = measures.length > 0 ? `${subject.replace(/\.$/, '')}: ${measures.join(' · ')}` : subject
  return problem ? `${said}\n${problem}` : said
}

export function adviceStep(advice: AdviceEvent): Step {
  const text = adviceInWords(advice)
  switch (advice.result) {
    case 'held':
      return { icon: EyeOff, tone: 'caution', title: 'The Decider advised holding text back', text }
    case 'nudged':
      return { icon: Scale, tone: 'caution', title: 'The Decider doubted a step, so it was not taken', text }
    case 'asked':
      return { icon: MessageCircleQuestion, tone: 'caution', title: 'The Decider advised asking you', text }
    case 'small':
    case 'frontier':
      return { icon: Route, title: `The Decider advised the ${advice.result} model`, text }
    // This is also the result when it leaned to another model, but was not sure enough.
    case 'medium':
      return { icon: Route, title: 'The Decider’s advice left the job with your usual model', text }
    case 'unavailable':
      return { icon: CloudOff, tone: 'caution', title: `${MISSED[advice.use]}: the Decider was unavailable`, text }
    case 'passed':
    case 'scored':
      return { icon: Scale, title: 'The Decider raised no doubt', text }
  }
}
