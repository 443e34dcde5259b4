import type { Actor, DecisionResponse } from '../../../../schemas/types.generated.ts'
import { shortTime } from '../../ui/wording.ts'

export function signInInWords({ who, signIn }: Actor): string {
  if (!signIn) return `Account ${who}, with no sign-in`
  const method = signIn.method === 'passcode' ? 'the passcode' : 'a one-time link'
  return `Account ${who}, signed in with ${method} on ${shortTime(signIn.at)}`
}

export function decisionInWords(response: DecisionResponse): string {
  switch (response.verb) {
    case 'approve':
      return 'You approved it'
    case 'edit':
      return 'You edited it'
    case 'send_back':
      return 'You sent it back'
    case 'answer':
      return 'You answered'
    case 'settle':
      return response.happened ? 'You said that it happened' : 'You said that it did not happen'
    case 'allow':
      return response.allow ? 'You allowed it' : 'You had the agent go on without it'
    case 'reject':
      return 'You rejected it'
  }
}
