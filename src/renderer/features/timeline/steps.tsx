// Each kind of entry, in plain words.
import * as icons from 'lucide-react'
import type { ReactNode } from 'react'
import type { AlteredEntry, Entry, EntryKind } from '../../../../schemas/entries.ts'
import { withHiddenShown } from '../../../../schemas/hidden-characters.ts'
import type * as T from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'
import { CHANNEL_WORDS, fateWords, startWords, STATE_WORDS } from '../../../../schemas/wording.ts'
import { actionWithKey, approvedActions } from '../../data/timeline.ts'
import { Details } from '../../ui/Disclosure.tsx'
import { FATE_LOOKS, type Look, STATE_LOOKS } from '../../ui/state-looks.ts'
import { AgentWords } from '../../ui/Text.tsx'
import { count, shortTime } from '../../ui/wording.ts'
import { PastRequest } from '../card/PastRequest.tsx'
import { headingOf } from '../card/RequestBody.tsx'
import { EvidenceView } from '../evidence/EvidenceView.tsx'
import { ReplyLink } from '../evidence/SourceLink.tsx'
import { Comparison } from '../receipts/ActionFate.tsx'
import { adviceStep } from './advice-step.ts'
import { Authority } from './Authority.tsx'
import { decisionInWords } from './decision-words.ts'
import { optionsNotTaken } from './options-not-taken.ts'
import { recordStep } from './record-steps.ts'
import { waitStep, wakeStep } from './wait-steps.ts'

const LONGEST_PERMIT = 200

export type ShownEntry = Entry<Exclude<EntryKind, 'model_call'>> | AlteredEntry

export interface Step extends Partial<Look> {
  icon: Look['icon']
  title: string
  text?: string
  /** What else was on the card. */
  notTaken?: string[]
  /** Whose decision it was. The title names the channel. */
  by?: T.Actor
  /** Folded away under its name. */
  more?: { name: string; content: ReactNode }
}

function decisionStep(view: JobView, decision: T.HumanDecision): Step {
  const { response, by } = decision
  const sentences = approvedActions(view, decision).map(({ description }) => description.sentence)
  const choices = view.requests.find(({ id }) => id === decision.requestId)?.choices
  const chosen = choices?.find(({ allow }) => response.verb === 'allow' && allow === response.allow)?.label ?? null
  const words = 'note' in response ? response.note : 'text' in response ? response.text : chosen
  return {
    icon: icons.UserRound,
    tone: 'accent',
    title: `${decisionInWords(response)}, ${CHANNEL_WORDS[by.channel]}`,
    by,
    notTaken: optionsNotTaken(view, decision),
    text: words === null ? sentences.join('\n') : `“${words}”`,
  }
}

function permitInShort({ fields: [first] }: NonNullable<T.DecisionRequest['permit']>): string | undefined {
  const value = withHiddenShown(first?.value ?? '')
  return first && `${first.label}: ${value.length > LONGEST_PERMIT ? `${value.slice(0, LONGEST_PERMIT)}…` : value}`
}

function requestStep(view: JobView, { id, edited, kind, permit }: T.DecisionRequest): Step {
  const request = view.requests.find((each) => each.id === id)
  const title = edited ? 'Your edit was checked and put to you' : kind === 'act' ? 'A decision was put to you' : null
  return {
    icon: icons.Hand,
    title: title ?? (request ? headingOf(request) : 'You were asked'),
    text: permit && permitInShort(permit),
    more: request && { name: 'As it was shown', content: <PastRequest view={view} request={request} /> },
  }
}

function receiptStep(view: JobView, receipt: T.Receipt): Step {
  const { fate, proof, sentence, note, comparison } = receipt
  const content = (
    <>
      <Comparison rows={comparison} />
      <ReplyLink view={view} source={receipt.source} />
      <Details record={receipt} />
    </>
  )
  return {
    ...FATE_LOOKS[fate],
    title: fateWords(fate, proof),
    text: note ? `${sentence}\n${note}` : sentence,
    more: { name: 'Receipt', content },
  }
}

export function stepOf(view: JobView, entry: ShownEntry): Step {
  switch (entry.kind) {
    case 'packet':
      return {
        icon: icons.ShieldCheck,
        title: entry.seq === view.timeline[0]?.seq ? startWords(entry.body) : 'You changed its authority',
        more: { name: 'Its authority', content: <Authority view={view} packet={entry.body} /> },
      }
    case 'evidence':
      return {
        icon: icons.BookOpen,
        title: `Read: ${entry.body.source}`,
        text: entry.body.summary,
        more: { name: 'Evidence', content: <EvidenceView evidence={entry.body} /> },
      }
    case 'correction':
      return { icon: icons.ShieldAlert, tone: 'caution', title: 'The app corrected the agent', text: entry.body.reason }
    case 'permit_used':
      return { icon: icons.ArrowUpRight, title: 'The read that you allowed was begun' }
    case 'advice':
      return adviceStep(entry.body)
    case 'request':
      return requestStep(view, entry.body)
    case 'decision':
      return decisionStep(view, entry.body)
    case 'refusal':
      return {
        icon: icons.ShieldX,
        tone: 'caution',
        title: `A decision was refused, ${CHANNEL_WORDS[entry.body.by.channel]}`,
        text: entry.body.message,
        by: entry.body.by,
      }
    case 'withdrawal':
      return {
        icon: icons.Undo2,
        title: `You undid your approval, ${CHANNEL_WORDS[entry.body.by.channel]}`,
        by: entry.body.by,
      }
    case 'lapse':
      return {
        icon: icons.TriangleAlert,
        tone: 'caution',
        title: 'The approval was not carried out',
        text: entry.body.reason,
      }
    case 'claim':
      return {
        icon: icons.Lock,
        title: `The approval was taken up, once, for ${count(entry.body.actionKeys.length, 'action')}`,
      }
    case 'attempt':
      return {
        icon: icons.Play,
        title: 'Started',
        text: actionWithKey(view, entry.body.actionKey)?.description.sentence,
      }
    case 'receipt':
      return receiptStep(view, entry.body)
    case 'snooze': {
      const { until } = entry.body
      return {
        icon: icons.AlarmClock,
        title: until ? `You snoozed it until ${shortTime(until)}` : 'You brought it back',
      }
    }
    case 'wait':
      return waitStep(entry.body)
    case 'wake':
      return wakeStep(view, entry.body)
    case 'expiry':
      return { ...STATE_LOOKS.expired, title: 'The request expired' }
    case 'cancellation':
      return {
        ...STATE_LOOKS.cancelled,
        title: `You cancelled the job, ${CHANNEL_WORDS[entry.body.by.channel]}`,
        by: entry.body.by,
      }
    case 'retry':
      return {
        icon: icons.RotateCw,
        title: `You set it going again, ${CHANNEL_WORDS[entry.body.by.channel]}`,
        by: entry.body.by,
      }
    case 'stop':
      return { ...STATE_LOOKS.stopped, title: 'The job stopped', text: entry.body.message }
    case 'report':
      return {
        ...STATE_LOOKS[entry.body.outcome],
        title: `The job ended: ${STATE_WORDS[entry.body.outcome].toLowerCase()}`,
      }
    case 'closing_words':
      return {
        icon: icons.Bot,
        title: 'The agent signed off',
        more: { name: 'Its words', content: <AgentWords>{entry.body.text}</AgentWords> },
      }
    case 'archive':
    case 'erasure':
    case 'restore':
      return recordStep(entry)
    case 'altered':
      return {
        icon: icons.OctagonAlert,
        tone: 'bad',
        title: 'This step was changed outside the app',
        text: `It was recorded as “${entry.was.replaceAll('_', ' ')}”. Its content can’t be trusted, and is not shown.`,
      }
  }
}
