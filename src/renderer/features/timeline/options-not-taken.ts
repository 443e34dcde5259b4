import type { HumanDecision, Option } from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'

function sentenceOf({ actions, mode }: Option): string {
  if (mode === 'batch' && actions.length > 1)
    return `${actions.length} items: ${actions.map(({ description }) => description.title).join(' · ')}`
  return actions.map(({ description }) => description.sentence).join(' ')
}

/** All that was on the card and that this decision passed over, the unticked items of a batch too. */
export function optionsNotTaken(view: JobView, { requestId, response }: HumanDecision): string[] {
  const options = view.requests.find(({ id }) => id === requestId)?.options ?? []
  return options.flatMap((option) => {
    if (!('optionId' in response) || option.id !== response.optionId) return sentenceOf(option)
    const ticked = response.verb === 'approve' ? response.ticked : undefined
    return option.actions.filter(({ key }) => ticked?.includes(key) === false).map((each) => each.description.sentence)
  })
}
