// A request as it was shown, with what was and was not chosen.
import type * as T from '../../../../../schemas/types.generated.ts'
import { digestOf } from '../../../domain/digest.ts'
import { agentSays, type Content, list, markup, quote, table, warning } from './markup.ts'
import type { Story } from './story.ts'

function fieldsOf(fields: T.Field[]): Content {
  return markup`<dl>${fields.map(({ label, value }) => markup`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`
}

function actionOf(story: Story, { description, facts, warnings }: T.FrozenAction, isLeftOut = false): Content {
  const { sentence, fields, irreversible } = description
  return [
    markup`<p>${isLeftOut && markup`<b>Left out:</b> `}${sentence}</p>`,
    fieldsOf(fields),
    list(facts.map(({ text, source }) => [text, story.cite(source)])),
    irreversible && markup`<p><small>${irreversible}</small></p>`,
    warnings.map(warning),
  ]
}

function optionOf(story: Story, request: T.DecisionRequest, { id, mode, actions }: T.Option): Content {
  const { history, part } = story.job
  const round = history.rounds.find((each) => each.request.id === request.id && each.option.id === id)
  const wasApproved = history
    .all('decision')
    .some(
      ({ requestId, response }) => requestId === request.id && response.verb === 'approve' && response.optionId === id,
    )
  const isOpen = part.requests.some((each) => each.id === request.id && each.state === 'open')
  const labels = [
    `Option ${id}`,
    request.recommendation?.optionId === id && 'recommended',
    actions.length > 1 && (mode === 'batch' ? 'independent items' : 'in this order'),
    round ? 'approved' : wasApproved ? 'approved, but not carried out' : isOpen ? 'not decided yet' : 'not taken',
  ]
  const shown = actions.map((action) => actionOf(story, action, round?.claim.actionKeys.includes(action.key) === false))
  return markup`<div class="option${round && ' taken'}"><h5>${labels.filter(Boolean).join(' · ')}</h5>${shown}</div>`
}

export function card(story: Story, request: T.DecisionRequest): Content {
  const { kind, question, suggestedAnswers, edited, unsettled, ruledOut } = request
  return [
    kind === 'question'
      ? agentSays([question, ...suggestedAnswers.map((answer) => `– ${answer}`)].join('\n'))
      : markup`<p><b>${question}</b></p>`,
    markup`<p>${request.whyYours} Asked under the authority of ${story.link(request.packetId)}.</p>`,
    edited && [
      markup`<p>This is the person’s edit of ${story.link(edited.requestId)}.</p>`,
      table(
        ['Changed', 'From', 'To'],
        edited.changes.map(({ label, before, after }) => [label, before, after]),
      ),
    ],
    request.held && quote('Held back from the agent', request.held.text),
    request.permit && fieldsOf(request.permit.fields),
    request.warnings.map(warning),
    request.options.map((option) => optionOf(story, request, option)),
    unsettled && [actionOf(story, unsettled.action), markup`<p>${unsettled.whatToCheck}</p>`],
    agentSays(request.recommendation?.reason),
    ruledOut.length > 0 && markup`<h5>Ruled out</h5>`,
    list(ruledOut.map(({ text, reason, source }) => [`${text}: ${reason}`, story.cite(source)])),
    markup`<p><small>If rejected: ${request.ifRejected} If not answered by ${story.time(request.expiresAt)}: ${request.ifSilent}
<br>Digest <code>${digestOf(request)}</code></small></p>`,
  ]
}
