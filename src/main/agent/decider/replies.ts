import type { Answers, AnswerTo, DeciderQuestion, OrProblem } from '../../domain/decider.ts'
import { isObject } from '../../domain/json.ts'
import { clip, oneLine } from '../../domain/text.ts'

export interface Health {
  model: string
  /** In tokens. */
  window: number
}

/** The 2B model's, for a server that does not give its own. */
const USUAL_WINDOW = 4096
/** Each of up to 255 probabilities is rounded. */
const ROUNDING = 0.02

const NOT_A_DECIDER = { problem: 'The server at that address does not answer like a Decider.' }
const NOT_AS_ASKED = { problem: "The Decider's answers do not fit the questions." }

function hasExactly(value: unknown, names: string[]): value is Record<string, unknown> {
  return (
    isObject(value) && Object.keys(value).length === names.length && names.every((name) => Object.hasOwn(value, name))
  )
}

function isUpTo(most: number, value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value <= most
}

function isDistribution(value: unknown, names: string[]): value is Record<string, number> {
  if (!hasExactly(value, names)) return false
  const shares = Object.values(value)
  return shares.every((share) => isUpTo(1, share)) && Math.abs(shares.reduce((a, b) => a + b, 0) - 1) <= ROUNDING
}

/** Built afresh, so that nothing else that the server sent reaches a record. */
function readAnswer(answer: unknown, question: DeciderQuestion): AnswerTo<DeciderQuestion> | null {
  if (!isObject(answer) || answer.type !== question.type) return null
  const { noul, choice, score, probabilities, confidence } = answer
  if (question.type === 'noul') return isUpTo(1, noul) ? { type: 'noul', noul } : null
  // The keys of a list of levels are their numbers, which is how the server names them.
  const names = Object.keys(question.criteria)
  if (!isDistribution(probabilities, names) || !isUpTo(1, confidence)) return null
  if (question.type === 'score')
    return isUpTo(names.length - 1, score) ? { type: 'score', score, probabilities, confidence } : null
  return typeof choice === 'string' && names.includes(choice)
    ? { type: 'choice', choice, probabilities, confidence }
    : null
}

export function readAnswers<Questions extends Record<string, DeciderQuestion>>(
  reply: unknown,
  questions: Questions,
): OrProblem<{ answers: Answers<Questions> }> {
  const given = isObject(reply) ? reply.answers : undefined
  if (!hasExactly(given, Object.keys(questions))) return NOT_AS_ASKED
  const read = Object.entries(questions).map(([name, question]) => [name, readAnswer(given[name], question)] as const)
  if (read.some(([, answer]) => answer === null)) return NOT_AS_ASKED
  return { answers: Object.fromEntries(read) as Answers<Questions> }
}

export function readHealth(reply: unknown): OrProblem<Health> {
  if (!isObject(reply) || typeof reply.model !== 'string') return NOT_A_DECIDER
  if (reply.status !== 'ok') return { problem: 'The Decider is not ready.' }
  const window = reply.max_length ?? USUAL_WINDOW
  if (typeof window !== 'number' || !Number.isInteger(window) || window < 1) return NOT_A_DECIDER
  return { model: clip(oneLine(reply.model), 100), window }
}
