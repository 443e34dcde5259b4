// What a wait is for, and whether the letters that have come end it.
import type * as T from '../../../schemas/types.generated.ts'
import { formatTime } from '../../../schemas/values.ts'
import type { StopCall } from '../domain/agent.ts'
import { matchesAddress } from '../domain/authority.ts'
import type { History } from '../domain/history.ts'
import { Refusal } from '../domain/refusal.ts'
import { clip, count } from '../domain/text.ts'
import { CLOCK_SKEW, instant } from '../domain/time.ts'
import { localTime } from '../domain/wall-time.ts'
import type { Parts } from './parts.ts'

type Awaited = T.WaitEvent['awaited'][number]

const identityOfLetter = ({ identity, id }: T.Letter): string => identity ?? id

/** Everyone that the job has written to or expects a confirmation from, round by round. */
function correspondents({ catalogue }: Parts, history: History): Awaited[][] {
  return history.rounds.map(({ fates }) =>
    fates.flatMap(({ action, fate, attemptedAt }): Awaited[] => {
      if (attemptedAt === null || (fate !== 'done' && fate !== 'different')) return []
      const senders = action.expects
        ? [action.expects.from]
        : (catalogue.terms(action).recipients ?? []).map((address) => [address])
      return senders
        .filter((from) => from.length > 0)
        .map((from) => ({ actionKey: action.key, from, since: instant(attemptedAt) }))
    }),
  )
}

/** `all` is every correspondent of the job. */
function isFor(letter: T.Letter, item: Awaited, all: Awaited[]): boolean {
  const inThread = letter.answers.includes(item.actionKey)
  if (inThread && all.filter(({ actionKey }) => actionKey === item.actionKey).length === 1) return true
  // People also answer an earlier mail, or write a new one. A bounce can only be placed by the mail that it returns.
  const isAnotherJobs = letter.answers.length > 0 && !all.some(({ actionKey }) => letter.answers.includes(actionKey))
  const isTimely = inThread || (!isAnotherJobs && letter.at >= item.since)
  return isTimely && letter.kind !== 'bounce' && matchesAddress(item.from, letter.from)
}

function hasEnded(item: Awaited, all: Awaited[], letters: T.Letter[]): boolean {
  return letters.some((letter) => letter.kind !== 'automatic_reply' && isFor(letter, item, all))
}

/** Those who were last written to, or are to confirm. While some have yet to answer, only they. */
function awaitedIn(parts: Parts, history: History): Awaited[] {
  const byRound = correspondents(parts, history)
  const latest = byRound.findLast((items) => items.length > 0) ?? []
  const told = history.all('wake').flatMap(({ letters }) => letters)
  const open = latest.filter((item) => !hasEnded(item, byRound.flat(), told))
  return open.length > 0 ? open : latest
}

/** From when on letters can concern the job. */
export function earliestLetter(history: History): number {
  return (
    Math.min(...history.rounds.flatMap(({ fates }) => fates.flatMap(({ attemptedAt }) => attemptedAt ?? []))) -
    CLOCK_SKEW
  )
}

export function waitFor(
  parts: Parts,
  history: History,
  { wakeOn, until: asked }: StopCall & { call: 'wait' },
): { wait: T.WaitEvent; headline: string } {
  const { zone, deadline } = history.packet
  const time = localTime(asked, zone, '09:00')
  if (!time) throw new Refusal('invalid_input', `"${clip(asked, 40)}" is not a local time such as 2027-01-08T17:00.`)
  const wanted = Date.parse(time.instant)
  if (wanted <= parts.clock.now()) throw new Refusal('invalid_input', `${asked} has passed. Name a time in the future.`)
  const getsPost = parts.catalogue.postOf(history.packet) !== undefined
  const awaited = wakeOn !== 'date' && getsPost ? awaitedIn(parts, history) : []
  if (wakeOn !== 'date' && awaited.length === 0)
    throw new Refusal('invalid_input', 'Nothing has been sent that a reply could answer. You can only wait for a date.')

  const until = instant(Math.min(wanted, Date.parse(deadline)))
  const who =
    awaited.length === 1
      ? `a reply from ${awaited[0]?.from.join(' or ')}`
      : `${wakeOn === 'first_reply' ? 'one of ' : ''}${count(awaited.length, 'answer')}`
  const when = formatTime({ instant: until, zone })
  return {
    wait: { until, wakeOn, awaited },
    headline: awaited.length > 0 ? `Waiting for ${who}, until ${when}.` : `Waiting until ${when}.`,
  }
}

/** What to tell the agent, if it is time to wake it: all that any correspondent has sent and it has not been told of. */
export function wakeFrom(
  parts: Parts,
  history: History,
  { until, wakeOn, awaited }: T.WaitEvent,
  received: T.Letter[],
  now: number,
): T.WakeEvent | null {
  const all = correspondents(parts, history).flat()
  const told = new Set(history.all('wake').flatMap(({ letters }) => letters.map(identityOfLetter)))
  const concerns = (letter: T.Letter): boolean =>
    all.some((item) => letter.answers.includes(item.actionKey) || isFor(letter, item, all))
  const letters = received.filter((letter) => !told.has(identityOfLetter(letter)) && concerns(letter)).slice(0, 500)
  const silent = awaited.filter((item) => !hasEnded(item, all, letters))
  const timeIsUp = now >= Date.parse(until)
  const isAnswered =
    (awaited.length > 0 && silent.length === 0) ||
    (wakeOn === 'first_reply' && letters.some(({ kind }) => kind === 'answer'))
  return timeIsUp || isAnswered ? { timeIsUp, letters, silent: silent.flatMap(({ from }) => from) } : null
}
