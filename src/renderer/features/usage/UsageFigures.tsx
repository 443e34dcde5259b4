import './usage.css'
import type { ReactNode } from 'react'
import type { ModelBudget } from '../../../../schemas/types.generated.ts'
import type { Usage } from '../../../../schemas/views.ts'
import { costInWords, figure } from './cost.ts'

export function UsageFigures({ usage, cap }: { usage: Usage; cap?: ModelBudget }): ReactNode {
  const used = (name: keyof ModelBudget): ReactNode => (
    <dd>
      <span>
        {figure(usage[name])}
        {cap && <span className="hint"> of {figure(cap[name])}</span>}
      </span>
    </dd>
  )
  return (
    <dl className="figures usage-figures">
      <div>
        <dt>Model calls</dt>
        {used('calls')}
      </div>
      <div>
        <dt>Tokens</dt>
        {used('tokens')}
      </div>
      <div>
        <dt>Cost</dt>
        <dd>{costInWords(usage)}</dd>
      </div>
    </dl>
  )
}
