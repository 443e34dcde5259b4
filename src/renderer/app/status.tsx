import { Cpu, FlaskConical, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { useConnections, useDeciderSetup, useStatus } from '../data/queries.ts'
import { navigate, useRoute } from '../data/route.ts'
import { useRoutines } from '../data/routines.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Text } from '../ui/Text.tsx'

function Problem({ text }: { text: string }): ReactNode {
  const accounts = useConnections().data?.flatMap((connection) => connection.accounts) ?? []
  const route = useRoute()
  const isThere = route.page === 'settings' && route.section === 'accounts'
  const isOfAccount = accounts.some(({ label, problem }) => problem !== null && text.startsWith(label))
  const way = <Button onPress={() => navigate({ page: 'settings', section: 'accounts' })}>Open accounts</Button>
  const isOfRoutine = useRoutines().data?.some(({ problem }) => problem !== null && text.endsWith(problem))
  const toRoutines = isOfRoutine && route.page !== 'routines' && route.page !== 'routine' && (
    <Button onPress={() => navigate({ page: 'routines' })}>Open routines</Button>
  )
  return (
    <Notice tone="caution" announce="alert" action={isOfAccount ? !isThere && way : toRoutines}>
      <Text>{text}</Text>
    </Notice>
  )
}

export function Problems(): ReactNode {
  const { data, error } = useStatus()
  const problems = error ? [error.message] : (data?.problems ?? [])
  if (problems.length === 0) return null
  return (
    <aside className="banner" aria-label="Problems">
      {[...new Set(problems)].map((problem) => (
        <Problem key={problem} text={problem} />
      ))}
    </aside>
  )
}

export function ModelInUse(): ReactNode {
  const { data } = useStatus()
  const hasDecider = Boolean(useDeciderSetup().data?.url)
  if (!data) return null
  const { model, practiceMode } = data
  const [Icon, title, text] = model
    ? [Cpu, model.label, `Job data goes to ${model.sendsTo}${hasDecider ? ' and the Decider' : ''}`]
    : practiceMode
      ? [
          FlaskConical,
          'Practice mode',
          `No model. ${hasDecider ? 'Job data goes to the Decider.' : 'Nothing leaves this computer.'}`,
        ]
      : [TriangleAlert, 'The model is not set up', 'Jobs can’t run until it is put right.']
  return (
    <p className="model-in-use">
      <Icon />
      <span>
        <strong>
          <Text>{title}</Text>
        </strong>
        <Text>{text}</Text>
      </span>
    </p>
  )
}
