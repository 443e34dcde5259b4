// Amounts that code has worked out.
import type { Currency } from '../../../../schemas/types.generated.ts'
import { formatMoney } from '../../../../schemas/values.ts'
import { Refusal } from '../../domain/refusal.ts'

/** The ISO 4217 code for none. A file that names no currency is not taken to be in dollars. */
export const NO_CURRENCY = 'XXX'

export function figure(minor: number, currency: Currency): string {
  if (currency !== NO_CURRENCY) return formatMoney({ minor, currency })
  return (minor / 100).toLocaleString('en-US', { minimumFractionDigits: 2 })
}

export function sum(minors: number[]): number {
  return minors.reduce((total, minor) => {
    if (Math.abs(total + minor) >= 1e15) throw new Refusal('invalid_input', 'The sum is too large to be exact.')
    return total + minor
  }, 0)
}
