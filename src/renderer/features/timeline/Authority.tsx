import type { ReactNode } from 'react'
import type { TaskPacket } from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'
import { Details } from '../../ui/Disclosure.tsx'
import { Text, TextList } from '../../ui/Text.tsx'
import { fullTime } from '../../ui/wording.ts'

export function AuthorityLists({ may, mayNot }: JobView['authority']): ReactNode {
  return (
    <div className="authority">
      <div>
        <strong>It may</strong>
        <TextList items={may} />
      </div>
      <div>
        <strong>It may not</strong>
        <TextList items={mayNot} />
      </div>
    </div>
  )
}

/** The api puts only the packet in force into words. */
export function Authority({ view, packet }: { view: JobView; packet: TaskPacket }): ReactNode {
  return (
    <>
      <p>
        “<Text>{packet.objective}</Text>”
      </p>
      {packet.id === view.packet?.id ? (
        <AuthorityLists {...view.authority} may={[...view.authority.may, `work until ${fullTime(packet.deadline)}`]} />
      ) : (
        <p className="muted">You changed this authority later.</p>
      )}
      <Details record={packet} />
    </>
  )
}
