import { expect, it } from 'vitest'
import { countedOnce } from '../../src/main/domain/spending.ts'
import { dollars } from '../support/packets.ts'

const accepts = { cost: dollars(139), deal: { step: 'accepts', with: 'garage.example' } }
const pays = (party = 'garage.example', cost = dollars(139)) => ({ cost, deal: { step: 'pays', with: party } })

it.each([
  ['its payment', [pays()], 1],
  ['its payment at the garage’s own site', [pays('pay.garage.example')], 1],
  ['two payments', [pays(), pays()], 2],
  ['a payment to another party', [pays('othergarage.example')], 2],
  ['another amount', [pays(undefined, dollars(140))], 2],
  ['another currency', [pays(undefined, { minor: 13_900, currency: 'EUR' })], 2],
  ['a second acceptance', [{ ...accepts }], 2],
])('counts an accepted price and %s', (_what, others, counted) => {
  expect(countedOnce([accepts, ...others])).toHaveLength(counted)
  expect(countedOnce([...others, accepts])).toHaveLength(counted)
})
