import type { ReactNode } from 'react'
import type { Verb } from '../../../../schemas/types.generated.ts'
import type { RequestView } from '../../../../schemas/views.ts'
import { Button } from '../../ui/Button.tsx'
import { useCommand } from '../../ui/commands.ts'
import { Text } from '../../ui/Text.tsx'
import type { Choice } from './use-choice.ts'
import type { Decider } from './use-decider.ts'

export type SheetName = 'edit' | 'sendBack' | 'snooze' | 'reject'

interface Props {
  request: RequestView
  choice: Choice
  decider: Decider
  reply: string
  canEdit: boolean
  onOpen: (sheet: SheetName) => void
}

function commitLabel({ option, actions }: Choice): string {
  const [first] = actions
  if (!option || !first) return 'Tick at least one'
  if (actions.length === 1) return first.description.button
  if (option.mode === 'sequence') return `${first.description.button}, then ${actions.length - 1} more`
  const all = option.actions.length
  return actions.length === all ? `Do all ${all} items` : `Do ${actions.length} of ${all} items`
}

export function Verbs({ request, choice, decider: { held, decide }, reply, canEdit, onOpen }: Props): ReactNode {
  const takes = (verb: Verb): boolean => request.takes.includes(verb)
  const { option, actions } = choice
  const approve = (): void => {
    if (!option) return
    const ticked = option.mode === 'batch' ? { ticked: actions.map(({ key }) => key) } : {}
    decide({ verb: 'approve', optionId: option.id, ...ticked })
  }
  useCommand('reject', () => onOpen('reject'), takes('reject'))
  const isAboutReply = request.unsettled?.source !== undefined
  const answer = reply.trim()
  return (
    <div className="buttons spread">
      <div className="buttons">
        {takes('approve') && (
          <Button look="primary" command="commit" held={held || actions.length === 0} onPress={approve}>
            <Text>{commitLabel(choice)}</Text>
          </Button>
        )}
        {takes('answer') && (
          <Button
            look="primary"
            command="commit"
            held={held || !answer}
            onPress={() => decide({ verb: 'answer', text: answer })}
          >
            Send answer
          </Button>
        )}
        {/* Neither answer is the expected one, so neither is primary or has a key. */}
        {takes('settle') && (
          <>
            <Button held={held} onPress={() => decide({ verb: 'settle', happened: true })}>
              {isAboutReply ? 'Yes, it confirms this' : 'Yes, it happened'}
            </Button>
            <Button held={held} onPress={() => decide({ verb: 'settle', happened: false })}>
              {isAboutReply ? 'No, it doesn’t' : 'No, it didn’t happen'}
            </Button>
          </>
        )}
        {/* Held text is not released by habit, nor a read permitted, so only raising a cap is primary and has the key. */}
        {takes('allow') &&
          request.choices?.map(({ allow, label }) => (
            <Button
              key={label}
              {...(request.kind === 'raise_cap' && allow && { look: 'primary', command: 'commit' })}
              held={held}
              onPress={() => decide({ verb: 'allow', allow })}
            >
              {label}
            </Button>
          ))}
      </div>
      <div className="buttons other-verbs">
        {takes('edit') && canEdit && <Button look="quiet" command="edit" onPress={() => onOpen('edit')} />}
        {takes('send_back') && <Button look="quiet" command="sendBack" onPress={() => onOpen('sendBack')} />}
        <Button look="quiet" command="snooze" onPress={() => onOpen('snooze')} />
        {takes('reject') && (
          <Button look="danger" teaches="reject" held={held} onPress={() => decide({ verb: 'reject' })}>
            Reject
          </Button>
        )}
      </div>
    </div>
  )
}
