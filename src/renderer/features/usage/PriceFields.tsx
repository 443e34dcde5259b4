import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { useCanAct } from '../../data/lock.ts'
import { Button } from '../../ui/Button.tsx'
import { type Binding, Input } from '../../ui/fields.tsx'
import { FormRow } from '../../ui/FormRow.tsx'
import { CurrencySelect } from '../limits/CurrencySelect.tsx'
import type { PriceForm } from './usage-form.ts'

const MOST_PRICES = 20

interface Props {
  prices: PriceForm[]
  /** The models that are set up. A new price starts with the first of them that has none. */
  models: string[]
  onChange: (prices: PriceForm[]) => void
}

export function PriceFields({ prices, models, onChange }: Props): ReactNode {
  const canAct = useCanAct()
  const add = (): void => {
    const model = models.find((name) => !prices.some((price) => price.model === name)) ?? ''
    onChange([...prices, { model, currency: prices[0]?.currency ?? 'USD', input: '', output: '', cachedInput: '' }])
  }
  return (
    <FormRow title="Prices" hint="For a million tokens, from your provider’s price list. Past days use them too.">
      {prices.map((price, index) => {
        const bind = (name: keyof PriceForm): Binding => ({
          value: price[name],
          onChange: (value) => onChange(prices.with(index, { ...price, [name]: value })),
        })
        return (
          <fieldset key={index} className="whole-row price" aria-label={`Price ${index + 1}`}>
            <Input label="Model" {...bind('model')} />
            <CurrencySelect {...bind('currency')} />
            <Input label="Input" inputMode="decimal" {...bind('input')} />
            <Input label="Output" inputMode="decimal" {...bind('output')} />
            <Input label="Cached input" inputMode="decimal" placeholder="As input" {...bind('cachedInput')} />
            {canAct && (
              <Button look="link" onPress={() => onChange(prices.toSpliced(index, 1))}>
                Remove this price
              </Button>
            )}
          </fieldset>
        )
      })}
      {canAct && prices.length < MOST_PRICES && (
        <Button icon={Plus} onPress={add}>
          Add a price
        </Button>
      )}
    </FormRow>
  )
}
