// Which mail starts a run of a routine.
import type { FormValues } from '../../../../schemas/types.generated.ts'
import { matchesAddress } from '../../domain/authority.ts'
import type { Post, Trigger } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { itemsOf, oneLine } from '../../domain/text.ts'
import { keyOf } from './ids.ts'
import type { Letters } from './letters.ts'
import { Scope, senderFrom } from './scope.ts'
import { settingsOf } from './settings.ts'

const folded = (text: string): string => oneLine(text.normalize('NFKC')).toLowerCase()

function wantedIn({ from = '', subject }: FormValues): { senders: string[]; phrases: string[] } {
  const wanted = { senders: itemsOf(from.replaceAll(/[,;]/g, '\n')).map(senderFrom), phrases: itemsOf(subject) }
  if (wanted.senders.length + wanted.phrases.length > 0) return wanted
  throw new Refusal('invalid_input', 'Say who the mail is from, or what its subject holds, or both.')
}

export function mailTrigger(letters: Letters, { opensWith, listen }: Pick<Post, 'opensWith' | 'listen'>): Trigger {
  return {
    label: 'When a mail arrives',
    fields: [
      {
        name: 'from',
        label: 'From',
        type: 'list',
        optional: true,
        hint: 'One address a line, or a whole domain as @example.org.',
      },
      {
        name: 'subject',
        label: 'Subject contains',
        type: 'list',
        optional: true,
        hint: 'One word or phrase a line. Any of them will do.',
      },
    ],
    opensWith,
    listen,

    describe(values) {
      const { senders, phrases } = wantedIn(values)
      const from = senders.length > 0 ? ` from ${senders.join(' or ')}` : ''
      const about = phrases.length > 0 ? ` with ${phrases.map((each) => `“${each}”`).join(' or ')} in its subject` : ''
      return `When a mail arrives${from}${about}`
    },

    async arrivals(accountId, { values, scope, zone, since }, accounts, signal) {
      const { senders, phrases } = wantedIn(values)
      const within = new Scope(scope, zone, [])
      const access = { accountId, accounts, signal }
      const { address } = settingsOf(access)
      return letters.since(access, since, ({ letter, head, cameByList }, { role }, all) => {
        // Some providers and lists give a mail a new Message-ID, so any from the account itself may be the app's own.
        const isOwn = letter.from === address && (cameByList || role !== 'Inbox' || !senders.includes(address))
        if (isOwn || keyOf(head.messageId ?? '') !== null || letter.kind !== 'answer') return false
        return (
          role !== 'Junk' &&
          within.allows(head, all) &&
          (senders.length === 0 || matchesAddress(senders, letter.from)) &&
          (phrases.length === 0 || phrases.some((phrase) => folded(head.subject).includes(folded(phrase))))
        )
      })
    },
  }
}
