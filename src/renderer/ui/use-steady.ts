import { useEffect, useState } from 'react'

const SETTLING_MS = 500

/**
 * False for a moment after the window gains focus and after `subject` appears or changes.
 * A click or a key in that moment was meant for something else, and must not decide.
 */
export function useSteady(subject: string): boolean {
  const [raised, setRaised] = useState(0)
  const [settled, setSettled] = useState<string | null>(null)
  const moment = `${raised} ${subject}`
  useEffect(() => {
    const onFocus = (): void => setRaised((times) => times + 1)
    window.addEventListener('focus', onFocus)
    return () => window.removeEventListener('focus', onFocus)
  }, [])
  useEffect(() => {
    const timer = setTimeout(() => setSettled(moment), SETTLING_MS)
    return () => clearTimeout(timer)
  }, [moment])
  return settled === moment
}
