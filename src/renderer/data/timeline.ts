// Finds the records that other records point to.
import type { Entry, EntryBodies, EntryKind } from '../../../schemas/entries.ts'
import type * as T from '../../../schemas/types.generated.ts'
import type { JobView } from '../../../schemas/views.ts'

export function entriesOf<Kind extends EntryKind>({ timeline }: JobView, kind: Kind): Entry<Kind>[] {
  return timeline.filter((entry) => entry.kind === kind) as Entry<Kind>[]
}

export function recordsOf<Kind extends EntryKind>(view: JobView, kind: Kind): EntryBodies[Kind][] {
  return entriesOf(view, kind).map(({ body }) => body as EntryBodies[Kind])
}

export function lastDecisionOn(view: JobView, requestId: T.Id): T.HumanDecision | undefined {
  return recordsOf(view, 'decision').findLast((decision) => decision.requestId === requestId)
}

/** Why the latest approval of this request was not carried out, if it wasn't. */
export function lapseOf(view: JobView, requestId: T.Id): T.LapseEvent | undefined {
  const decision = lastDecisionOn(view, requestId)
  return recordsOf(view, 'lapse').find(({ decisionId }) => decisionId === decision?.id)
}

export function approvedActions(view: JobView, { requestId, response }: T.HumanDecision): T.FrozenAction[] {
  if (response.verb !== 'approve') return []
  const option = view.requests.find(({ id }) => id === requestId)?.options.find(({ id }) => id === response.optionId)
  return option?.actions.filter(({ key }) => response.ticked?.includes(key) ?? true) ?? []
}

export function actionWithKey(view: JobView, actionKey: T.Id): T.FrozenAction | undefined {
  return view.requests
    .flatMap(({ options }) => options.flatMap(({ actions }) => actions))
    .find(({ key }) => key === actionKey)
}

/** An action's fate can change, as when a mail bounces or is confirmed. The last receipt is the one that stands. */
export function standingReceipts(view: JobView): T.Receipt[] {
  return [...new Map(recordsOf(view, 'receipt').map((receipt) => [receipt.actionKey, receipt])).values()]
}

export function passageAt(view: JobView, { evidenceId, passageId }: T.PassageRef): T.Passage | undefined {
  return recordsOf(view, 'evidence')
    .find(({ id }) => id === evidenceId)
    ?.passages.find(({ id }) => id === passageId)
}
