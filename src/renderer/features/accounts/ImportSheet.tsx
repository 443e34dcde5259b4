import { CircleAlert, CircleCheck } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ApiResults } from '../../../../schemas/api.ts'
import type { SetupView } from '../../../../schemas/views.ts'
import { IS_DESKTOP } from '../../data/host.ts'
import { useCall } from '../../data/mutations.ts'
import { Button } from '../../ui/Button.tsx'
import { Form } from '../../ui/Form.tsx'
import { Refusal } from '../../ui/Notice.tsx'
import { PathField, pathParam } from '../../ui/PathField.tsx'
import { Sheet } from '../../ui/Sheet.tsx'
import { Text } from '../../ui/Text.tsx'
import { capitalised, count } from '../../ui/wording.ts'
import { Consent, consentIn } from './Consent.tsx'

function Results({ noun, entries }: { noun: string; entries: NonNullable<ApiResults['accounts.import']> }): ReactNode {
  const added = entries.filter(({ problem }) => problem === null).length
  return (
    <>
      <output>
        Added {added} of {count(entries.length, noun)}.
      </output>
      <ul className="imported">
        {entries.map(({ label, problem }, index) => (
          <li key={index} data-tone={problem ? 'caution' : 'good'}>
            {problem ? <CircleAlert /> : <CircleCheck />}
            <div>
              <strong>
                <Text>{label}</Text>
              </strong>
              <p className="muted">
                <Text>{problem ? `Not added. ${capitalised(problem)}` : 'Added.'}</Text>
              </p>
            </div>
          </li>
        ))}
      </ul>
    </>
  )
}

interface Props {
  connection: string
  noun: string
  source: NonNullable<SetupView['importsFrom']>
  onClose: () => void
}

export function ImportSheet({ connection, noun, source, onClose }: Props): ReactNode {
  const [path, setPath] = useState('')
  const { mutate, data: entries, error, isPending, reset } = useCall('accounts.import')
  const consent = consentIn(error)
  const start = (agreedTo?: string): void => mutate({ connection, ...pathParam(path), ...(agreedTo && { agreedTo }) })
  return (
    <Sheet title={`Import ${noun}s`} onClose={onClose}>
      {entries ? (
        <>
          <Results noun={noun} entries={entries} />
          <div className="buttons end">
            <Button look="primary" onPress={onClose}>
              Done
            </Button>
          </div>
        </>
      ) : (
        <Form submitsOnEnter held={isPending} onSubmit={start}>
          <p className="muted">{source.hint}</p>
          <PathField label={source.label} value={path} onChange={setPath} />
          <Refusal error={consent ? null : error} />
          <div className="buttons end">
            <output className="hint">{isPending && `Checking each ${noun}…`}</output>
            <Button onPress={onClose}>Not now</Button>
            <Button look="primary" held={isPending} busy={isPending}>
              {IS_DESKTOP ? 'Choose the file…' : 'Import'}
            </Button>
          </div>
        </Form>
      )}
      {consent && <Consent text={consent} onAgree={() => start(consent)} onCancel={reset} />}
    </Sheet>
  )
}
