import type { AlteredEntry, Step } from '../../../schemas/entries.ts'
import { answerLines } from '../../../schemas/wording.ts'
import type * as T from '../../../schemas/types.generated.ts'

function actionText({ description: { title, sentence, fields }, warnings }: T.FrozenAction): string[] {
  return [sentence, title, ...fields.map(({ value }) => value), ...warnings]
}

/** What a search looks through. Wording that is the same for every job is left out, since it would find them all. */
export function searchableText(step: Step | AlteredEntry): string[] {
  switch (step.kind) {
    case 'packet':
      return [step.body.objective, ...step.body.forbidden, ...(step.body.limits.recipients ?? [])]
    case 'evidence': {
      const { source, summary, passages, warnings } = step.body
      const read = passages.flatMap(({ text, letter }) => (letter ? [text, letter.head.from, letter.words] : text))
      return [...read, source, summary, ...warnings]
    }
    case 'request': {
      const { question, options, recommendation, ruledOut, suggestedAnswers, warnings } = step.body
      return [
        ...options.flatMap(({ actions }) => actions.flatMap(actionText)),
        ...ruledOut.map(({ text, reason }) => `${text}: ${reason}`),
        question,
        recommendation?.reason ?? '',
        ...suggestedAnswers,
        ...warnings,
      ]
    }
    case 'decision': {
      const { response } = step.body
      return 'note' in response ? [response.note] : 'text' in response ? [response.text] : []
    }
    case 'receipt':
      return [step.body.sentence, step.body.note ?? '', ...step.body.comparison.map(({ found }) => found)]
    case 'report':
      return [step.body.headline, ...answerLines(step.body)]
    case 'stop':
      return [step.body.message, step.body.agentWords ?? '']
    case 'lapse':
      return [step.body.reason]
    case 'closing_words':
      return [step.body.text]
    default:
      return []
  }
}
