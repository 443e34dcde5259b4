import type { FrozenAction } from '../../../schemas/types.generated.ts'

type Priced = Pick<FrozenAction, 'cost' | 'deal'>

export const domainOf = (address: string): string => address.slice(address.lastIndexOf('@') + 1).toLowerCase()

function isPaymentOf(accepted: Priced, { cost, deal }: Priced): boolean {
  if (accepted.deal?.step !== 'accepts' || deal?.step !== 'pays') return false
  const isSamePrice = cost?.minor === accepted.cost?.minor && cost?.currency === accepted.cost?.currency
  return isSamePrice && `.${deal.with}`.endsWith(`.${accepted.deal.with}`)
}

/** All but the payments of a price that another of them accepts, which is the same money. A price is paid once. */
export function countedOnce<Action extends Priced>(actions: Action[]): Action[] {
  const unpaid = new Set(actions.filter(({ deal }) => deal?.step === 'accepts'))
  return actions.filter((action) => {
    const accepted = [...unpaid].find((each) => isPaymentOf(each, action))
    return !(accepted && unpaid.delete(accepted))
  })
}
