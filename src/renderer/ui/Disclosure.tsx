import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Text } from './Text.tsx'

/** What is folded away is not drawn, so a long history costs nothing until it is opened. */
export function Disclosure({ summary, children }: { summary: string; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false)
  return (
    <details className="disclosure" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight />
        {summary}
      </summary>
      {open && <div className="disclosed stack">{children}</div>}
    </details>
  )
}

function Json({ record }: { record: object }): ReactNode {
  return (
    <pre className="record">
      <Text>{JSON.stringify(record, null, 2)}</Text>
    </pre>
  )
}

/** Ids, digests and the record itself, for whoever wants to check. */
export function Details({ record }: { record: object }): ReactNode {
  return (
    <Disclosure summary="Details">
      <Json record={record} />
    </Disclosure>
  )
}
