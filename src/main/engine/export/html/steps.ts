// Each kind of entry as a heading and what it holds.
import type { Entry } from '../../../../../schemas/entries.ts'
import type * as T from '../../../../../schemas/types.generated.ts'
import { actorWords, answerLines, fateWords, startWords, STATE_WORDS } from '../../../../../schemas/wording.ts'
import { card } from './card.ts'
import { agentSays, type Content, list, markup, quote, table, warning } from './markup.ts'
import type { Story } from './story.ts'

type Step = [heading: string, content?: Content]

const said = (...words: Content[]): Content => markup`<p>${words}</p>`

function packetStep(story: Story, packet: T.TaskPacket): Step {
  const { may, mayNot } = story.catalogue.authorityInWords(packet)
  return [
    'The task and its authority',
    [
      quote('The person’s words', packet.objective),
      packet.routine && said(`${startWords(packet)} (${packet.routine.id}).`),
      markup`<dl><dt>It may</dt><dd>${may.join('\n')}</dd><dt>It may not</dt><dd>${mayNot.join('\n')}</dd>
<dt>Deadline</dt><dd>${story.time(packet.deadline)}</dd></dl>`,
    ],
  ]
}

function evidenceStep({ source, summary, passages, warnings }: T.Evidence, seq: number): Step {
  const shown = passages.map(({ text, place, letter }, index) => {
    const label = [`Passage ${index + 1}`, place, letter?.looksForged && 'its sender looks forged'].filter(Boolean)
    return markup`<div id="entry-${seq}-${index + 1}">${quote(label.join(' · '), text)}</div>`
  })
  return [`Evidence: ${source}`, [said(summary), warnings.map(warning), shown]]
}

function decisionStep(story: Story, { response, requestId, by }: T.HumanDecision): Step {
  const who = said(`By ${actorWords(by)}, on the request in `, story.link(requestId), '.')
  switch (response.verb) {
    case 'approve':
      return [`Approved option ${response.optionId}`, who]
    case 'edit':
      return [`Edited option ${response.optionId}`, who]
    case 'send_back':
      return ['Sent back', [who, quote('The person’s words', response.note)]]
    case 'answer':
      return ['Answered', [who, quote('The person’s words', response.text)]]
    case 'settle':
      return [`Said that it ${response.happened ? 'happened' : 'did not happen'}`, who]
    case 'allow':
      return [response.allow ? 'Allowed' : 'Had the agent go on without it', who]
    case 'reject':
      return ['Rejected', who]
  }
}

function receiptStep(story: Story, { fate, proof, sentence, claimId, note, comparison, source }: T.Receipt): Step {
  const rows = comparison.map(({ label, approved, found }) => [
    label,
    approved,
    found,
    approved === found ? 'Same' : markup`<b>Differs</b>`,
  ])
  return [
    `Receipt: ${fateWords(fate, proof)}`,
    [
      said(sentence, ' Under the claim in ', story.link(claimId), source && story.cite(source), '.'),
      note && said(note),
      table(['Checked', 'Approved', 'Found', 'Match'], rows),
    ],
  ]
}

export function stepOf(story: Story, entry: Entry): Step {
  const { kind, body } = entry
  switch (kind) {
    case 'packet':
      return packetStep(story, body)
    case 'evidence':
      return evidenceStep(body, entry.seq)
    case 'request':
      return ['The request, as it was shown', card(story, body)]
    case 'decision':
      return decisionStep(story, body)
    case 'claim':
      return ['Claimed', said('The approval in ', story.link(body.decisionId), ' was used, and can’t be used again.')]
    case 'attempt': {
      const fates = story.job.history.rounds.flatMap((round) => round.fates)
      const action = fates.find((each) => each.action.key === body.actionKey)?.action
      return ['Attempted', said(action?.description.sentence, ' Under the claim in ', story.link(body.claimId), '.')]
    }
    case 'receipt':
      return receiptStep(story, body)
    case 'report': {
      const allowed = body.authorisedBy.map(({ decisionId }) => said('Authorised in ', story.link(decisionId), '.'))
      return [
        `Report: ${STATE_WORDS[body.outcome]}`,
        [said(body.headline), answerLines(body).map((line) => said(line)), allowed],
      ]
    }
    case 'stop':
      return ['Stopped', [said(`${body.message} ${body.fix}`), agentSays(body.agentWords)]]
    case 'model_call':
      return [`Asked ${body.model}`]
    case 'advice': {
      const figures = Object.entries(body.probabilities).map(([name, value]) => `${name} ${value.toFixed(2)}`)
      return [`Advice from the Decider: ${body.result}`, said(`${body.subject}: ${body.problem ?? figures.join(', ')}`)]
    }
    case 'correction':
      return ['Refused to the agent', quote('What it was told', body.reason)]
    case 'permit_used':
      return ['Permit used', said('The read that was allowed in ', story.link(body.requestId), ' was begun.')]
    case 'refusal': {
      const tried = `An attempt to ${body.verb.replace('_', ' ')} by ${actorWords(body.by)}, on the request in `
      return ['Refused', said(tried, story.link(body.requestId), `: ${body.message}`)]
    }
    case 'withdrawal':
      return [
        'Approval withdrawn',
        said('The approval in ', story.link(body.decisionId), ` was undone by ${actorWords(body.by)}.`),
      ]
    case 'lapse':
      return [
        'Approval not carried out',
        said('The approval in ', story.link(body.decisionId), ` lapsed: ${body.reason}`),
      ]
    case 'expiry':
      return ['Expired', said('The request in ', story.link(body.requestId), ' expired.')]
    case 'snooze':
      return [
        body.until ? `Snoozed until ${story.time(body.until)}` : 'Snooze ended',
        said(`By ${actorWords(body.by)}.`),
      ]
    case 'wait':
      return [
        `Waiting until ${story.time(body.until)}`,
        list(body.awaited.map(({ from }) => `For a reply from ${from.join(' or ')}`)),
      ]
    case 'wake': {
      const heard = body.letters.map((letter) => `From ${letter.from}: ${letter.kind.replace('_', ' ')}`)
      return [
        body.timeIsUp ? 'The wait ran out' : 'The wait ended',
        list([...heard, ...body.silent.map((from) => `Nothing from ${from}`)]),
      ]
    }
    case 'cancellation':
      return ['Cancelled', said(`By ${actorWords(body.by)}.`)]
    case 'retry':
      return [
        'Set going again',
        said(
          `By ${actorWords(body.by)}`,
          body.newPacketId && [', with the authority in ', story.link(body.newPacketId)],
          '.',
        ),
      ]
    case 'archive':
      return [body.archived ? 'Archived' : 'Brought back from the archive', said(`By ${actorWords(body.by)}.`)]
    case 'erasure':
      return ['Erased', said(`All that this job held was erased for good by ${actorWords(body.by)}.`)]
    case 'restore':
      return [
        'Restored from a backup',
        said(`By ${actorWords(body.by)}. What happened after ${story.time(body.backupMadeAt)} is not on this record.`),
      ]
    case 'closing_words':
      return ['Closing words', agentSays(body.text)]
  }
}
