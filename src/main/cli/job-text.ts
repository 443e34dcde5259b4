// A job as people read it in a terminal.
import { withHiddenShown } from '../../../schemas/hidden-characters.ts'
import type { ActionDescription, Option, Receipt, WaitEvent } from '../../../schemas/types.generated.ts'
import { formatTime } from '../../../schemas/values.ts'
import type { JobSummary, JobView, RequestView } from '../../../schemas/views.ts'
import { answerLines, fateWords, STATE_WORDS } from '../../../schemas/wording.ts'
import { oneLine } from '../domain/text.ts'
import { systemZone } from '../domain/time.ts'

/** Every line of outside text is marked, so that none can pass for the app's own. */
function quoted(label: string, text: string): string[] {
  return [`${label}:`, ...text.split('\n').map((line) => `  > ${line}`)]
}

function fieldLines({ fields }: Pick<ActionDescription, 'fields'>): string[] {
  return fields.flatMap(({ label, value, freeText }) =>
    freeText ? quoted(label, value) : `${label}: ${oneLine(value)}`,
  )
}

function optionLines({ id, mode, actions }: Option, isRecommended: boolean): string[] {
  const kind = actions.length === 1 ? '' : mode === 'batch' ? ', independent items' : ', in this order'
  return [
    `Option ${id}${isRecommended ? ' (recommended)' : ''}${kind}`,
    ...actions.flatMap(({ key, description, facts }) => [
      `  ${oneLine(description.sentence)}${mode === 'batch' && actions.length > 1 ? ` [${key}]` : ''}`,
      ...fieldLines(description).map((line) => `    ${line}`),
      ...(facts.length > 0 ? [`    ${facts.map(({ text }) => oneLine(text)).join('. ')}.`] : []),
    ]),
  ]
}

function commandsFor({ id, digest, kind, options, choices = [] }: RequestView): string[] {
  const allowing = [
    ...choices.map(({ allow, label }) => `${allow ? 'allow' : 'withhold'} ${id}  # ${label}`),
    `reject ${id}`,
  ]
  const verbs = {
    release: allowing,
    permit: allowing,
    raise_cap: allowing,
    act: [`approve ${id} --option ${options[0]?.id} --digest ${digest}`, `send-back ${id} "NOTE"`, `reject ${id}`],
    question: [`answer ${id} "TEXT"`, `reject ${id}`],
    settle: [`settle ${id} happened`, `settle ${id} did-not-happen`],
  }
  return verbs[kind].map((verb) => `  who-decides ${verb}`)
}

function requestParagraphs(request: RequestView): string[][] {
  const { kind, options, recommendation, ruledOut, suggestedAnswers } = request
  const irreversible = new Set(
    options.flatMap(({ actions }) => actions.flatMap(({ description }) => description.irreversible ?? [])),
  )
  return [
    kind === 'question'
      ? quoted('The agent asks', [request.question, ...suggestedAnswers.map((answer) => `- ${answer}`)].join('\n'))
      : [request.question],
    request.held ? quoted('Held back from the agent', request.held.text) : [],
    request.permit?.fields.flatMap(({ label, value }) =>
      quoted(withHiddenShown(oneLine(label)), withHiddenShown(value)),
    ) ?? [],
    ...options.map((option) => optionLines(option, option.id === recommendation?.optionId)),
    recommendation?.reason ? quoted('The agent says', recommendation.reason) : [],
    ruledOut.length > 0
      ? ['Ruled out:', ...ruledOut.map(({ text, reason }) => oneLine(`${text}: ${reason}`).replace(/^/, '  '))]
      : [],
    request.warnings.map((warning) => `Warning: ${oneLine(warning)}`),
    [
      [request.whyYours, ...irreversible, request.unsettled?.whatToCheck ?? ''].join(' ').trim(),
      `If you have not answered by ${formatTime({ instant: request.expiresAt, zone: systemZone() })}: ${request.ifSilent}`,
    ],
    commandsFor(request),
  ]
}

function receiptLines({ sentence, fate, proof, note, comparison }: Receipt, approvedAs?: ActionDescription): string[] {
  return [
    `${fateWords(fate, proof)}: ${oneLine(sentence)}`,
    ...(approvedAs ? fieldLines(approvedAs).map((line) => `  ${line}`) : []),
    ...(note ? [`  ${oneLine(note)}`] : []),
    ...comparison.map(({ label, approved, found }) =>
      approved === found
        ? `  ✓ ${label}: ${oneLine(found)}`
        : `  ✗ ${label}: ${oneLine(found)} (you approved ${oneLine(approved)})`,
    ),
  ]
}

function waitLines({ until, wakeOn, awaited }: WaitEvent): string[] {
  const time = formatTime({ instant: until, zone: systemZone() })
  const senders = [...new Set(awaited.flatMap(({ from }) => from))].map((sender) => `  ${oneLine(sender)}`)
  const replies = wakeOn === 'first_reply' ? 'the first reply' : 'every reply'
  return [
    ...(wakeOn === 'date' ? [`Waiting until ${time}.`] : [`Waiting until ${time} for ${replies} from:`, ...senders]),
    'It goes on by itself while the app or the console runs, and otherwise with:',
    '  who-decides resume',
  ]
}

export function jobText(view: JobView): string {
  const { job, request, stop, closingWords, timeline } = view
  const labels = [
    STATE_WORDS[job.state],
    job.practice && 'practice',
    view.packet?.routine && `a run of ${view.packet.routine.id}`,
    job.archived && 'archived',
    job.erased && 'erased',
    view.plannedByRules && 'planned by rules, no model',
  ]
  const receipts = new Map(
    timeline.flatMap((entry) => (entry.kind === 'receipt' ? [[entry.body.actionKey, entry.body]] : [])),
  )
  const actions = view.requests.flatMap(({ options }) => options.flatMap((option) => option.actions))
  const descriptions = new Map(actions.map(({ key, description }) => [key, description]))
  const lastStep = timeline.findLast(({ kind }) => kind === 'lapse' || kind === 'request')
  const paragraphs = [
    [job.title, `${job.id} · ${labels.filter(Boolean).join(' · ')}`],
    timeline.some(({ kind }) => kind === 'altered')
      ? ['Warning: part of the record of this job was changed outside the app.']
      : [],
    request || job.state === 'stopped' ? [] : [job.headline],
    view.report ? answerLines(view.report).map(oneLine) : [],
    ...[...receipts.values()].map((receipt) => receiptLines(receipt, descriptions.get(receipt.actionKey))),
    view.wait ? waitLines(view.wait) : [],
    request && lastStep?.kind === 'lapse'
      ? [`Your approval was not carried out: ${oneLine(lastStep.body.reason)}`]
      : [],
    ...(request ? requestParagraphs(request) : []),
    stop ? [oneLine(stop.message), stop.fix] : [],
    stop?.agentWords ? quoted('The agent says', stop.agentWords) : [],
    closingWords ? quoted('The agent says', closingWords) : [],
    view.retry ? [`${view.retry}:`, `  who-decides retry ${job.id}`] : [],
  ]
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')
}

export function listText(jobs: JobSummary[], zone: string): string {
  const width = Math.max(0, ...jobs.map(({ state }) => STATE_WORDS[state].length))
  const lines = jobs.map(({ id, state, updatedAt, title }) =>
    [id, STATE_WORDS[state].padEnd(width), formatTime({ instant: updatedAt, zone }).padEnd(22), title].join('  '),
  )
  return lines.join('\n') || 'No jobs yet. Try: who-decides practice --budget 180 --morning'
}
