import type { ReactNode } from 'react'
import { type Binding, Select } from '../../ui/fields.tsx'

const CURRENCIES = Intl.supportedValuesOf('currency')

export function CurrencySelect(binding: Binding): ReactNode {
  const codes = [...new Set([...CURRENCIES, binding.value])]
  return <Select label="Currency" choices={codes.map((code) => ({ value: code, label: code }))} {...binding} />
}
