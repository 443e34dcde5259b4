import { CircleCheck } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { chosenIn, isSecret } from '../../../../schemas/form-fields.ts'
import type { AccountView, SetupView } from '../../../../schemas/views.ts'
import { useCanAct } from '../../data/lock.ts'
import { useCall } from '../../data/mutations.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Button } from '../../ui/Button.tsx'
import { ConfirmSheet } from '../../ui/ConfirmSheet.tsx'
import { Notice, Refusal } from '../../ui/Notice.tsx'
import { Text } from '../../ui/Text.tsx'
import { ChoicesSheet } from './ChoicesSheet.tsx'

interface Props {
  setup: SetupView
  account: AccountView
}

function RemoveSheet({ setup: { noun, presets }, account, onClose }: Props & { onClose: () => void }): ReactNode {
  const remove = useCall('accounts.remove')
  const hasSecrets = presets.some(({ fields }) => fields.some(isSecret))
  return (
    <ConfirmSheet
      title={`Remove this ${noun}?`}
      yes="Yes, remove it"
      no="Keep it"
      held={remove.isPending}
      error={remove.error}
      onConfirm={() => remove.mutate({ accountId: account.id }, { onSuccess: onClose })}
      onClose={onClose}
    >
      The app forgets <Text>{account.label}</Text>
      {hasSecrets && ' and its secrets'}, and jobs that use it can’t go on. Nothing is deleted from the {noun} itself.
    </ConfirmSheet>
  )
}

/** What tells it from the others: its kind, its folder, and how far the person has got with its choices. */
function particulars({ setup: { presets }, account: { label, settings, choiceGroups, choices } }: Props): string {
  const preset = presets.find((each) => each.label === settings.preset) ?? presets[0]
  const folders = preset?.fields.flatMap(({ name, type }) => (type === 'folder' && settings[name]) || []) ?? []
  const chosen = choiceGroups.filter((group) => chosenIn(group, choices).length > 0).length
  return [
    presets.length > 1 && settings.preset,
    ...folders.filter((path) => !label.includes(path)),
    choiceGroups.length > 0 && `Choices made for ${chosen} of ${choiceGroups.length}`,
  ]
    .filter(Boolean)
    .join(' · ')
}

export function AccountRow({ setup, account, onChange }: Props & { onChange: () => void }): ReactNode {
  const { id, label, choiceGroups, problem } = account
  const test = useCall('accounts.test')
  const [sheet, setSheet] = useState<'remove' | 'choices' | null>(null)
  const canAct = useCanAct()
  return (
    <li className="stack tight">
      <div className="buttons">
        <div className="account-name">
          <strong>
            <Text>{label}</Text>
          </strong>
          <p className="hint">
            <Text>{particulars({ setup, account })}</Text>
          </p>
        </div>
        <output>
          {test.data?.problem === null && problem === null && (
            <Badge icon={CircleCheck} tone="good">
              It works
            </Badge>
          )}
          {test.data?.problem && problem && <span className="hint">Tested: it does not work</span>}
        </output>
        {canAct && (
          <div>
            {choiceGroups.length > 0 && (
              <Button look="quiet" onPress={() => setSheet('choices')}>
                Choices
              </Button>
            )}
            <Button
              look="quiet"
              held={test.isPending}
              busy={test.isPending}
              onPress={() => test.mutate({ accountId: id })}
            >
              Test
            </Button>
            <Button look="quiet" onPress={onChange}>
              Change
            </Button>
            <Button look="danger" onPress={() => setSheet('remove')}>
              Remove
            </Button>
          </div>
        )}
      </div>
      {problem && (
        <Notice tone="caution">
          <Text>{problem}</Text>
        </Notice>
      )}
      <Refusal error={test.error} />
      {sheet === 'remove' && <RemoveSheet setup={setup} account={account} onClose={() => setSheet(null)} />}
      {sheet === 'choices' && <ChoicesSheet account={account} onClose={() => setSheet(null)} />}
    </li>
  )
}
