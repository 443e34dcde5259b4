import { useEffect, useState } from 'react'

const PAUSE_MS = 120

/** The value as it was at the last pause, so that a word typed quickly is one search. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [value])
  return settled
}
