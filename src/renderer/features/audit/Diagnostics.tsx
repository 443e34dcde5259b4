import { useMutation } from '@tanstack/react-query'
import { ClipboardCopy } from 'lucide-react'
import type { ReactNode } from 'react'
import { ask } from '../../data/bridge.ts'
import { Button } from '../../ui/Button.tsx'
import { FormRow } from '../../ui/FormRow.tsx'
import { Refusal } from '../../ui/Notice.tsx'

async function copyDiagnostics(): Promise<void> {
  const { text, isCopied } = await ask('diagnostics.copy', {})
  if (!isCopied) await navigator.clipboard.writeText(text)
}

export function Diagnostics(): ReactNode {
  const copy = useMutation({ mutationFn: copyDiagnostics })
  return (
    <FormRow title="Diagnostics" hint="For a bug report.">
      <div className="stack tight">
        <p>Versions and the end of the log: times and error codes, and nothing from your jobs or accounts.</p>
        <div className="buttons">
          <Button icon={ClipboardCopy} held={copy.isPending} onPress={() => copy.mutate()}>
            Copy diagnostics
          </Button>
          <output>{copy.isSuccess && 'Copied. Nothing was sent anywhere.'}</output>
        </div>
        <Refusal error={copy.error} />
      </div>
    </FormRow>
  )
}
