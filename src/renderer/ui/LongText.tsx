import { type ReactNode, useEffect, useRef, useState } from 'react'
import { Text } from './Text.tsx'
import { count } from './wording.ts'

/** A text in a box of its own, so that it can't push the rest of a card out of sight. */
export function LongText({ label, children }: { label: string; children: string }): ReactNode {
  const box = useRef<HTMLQuoteElement>(null)
  // Scrollbars may be hidden, and what misleads is often at the very end.
  const [overflows, setOverflows] = useState(false)
  useEffect(() => {
    const quote = box.current
    if (!quote) return undefined
    const observer = new ResizeObserver(() => setOverflows(quote.scrollHeight > quote.clientHeight))
    observer.observe(quote)
    return () => observer.disconnect()
  }, [])
  return (
    <>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- A long text has to scroll by keyboard. */}
      <blockquote ref={box} className="long-text" tabIndex={0} aria-label={label}>
        <Text>{children}</Text>
      </blockquote>
      {overflows && <strong className="hint">Scroll to read all {count(children.length, 'character')}.</strong>}
    </>
  )
}
