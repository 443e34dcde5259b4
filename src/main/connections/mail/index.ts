import type { Connection, Post } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import type { Network } from '../public-web.ts'
import { readAttachment } from './attachments.ts'
import { mailHolder } from './holder.ts'
import { answerInvitation } from './invitation/index.ts'
import { Letters } from './letters.ts'
import { Listener, type PACE } from './listener.ts'
import { listMailingLists } from './lists.ts'
import { Mailbox } from './mailbox.ts'
import { moveMail } from './move.ts'
import { readMail, readThread } from './reads.ts'
import { Scope, SCOPE_FIELDS } from './scope.ts'
import { searchMail } from './search.ts'
import { sendMail } from './send/index.ts'
import { mailSetup } from './setup.ts'
import { mailTrigger } from './trigger.ts'
import { unsubscribe } from './unsubscribe/index.ts'

export interface MailOptions {
  network?: Network
  pace?: typeof PACE
}

/** The person's own mail, over IMAP and SMTP. */
export function mail({ network, pace }: MailOptions = {}): Connection {
  const mailbox = new Mailbox()
  const letters = new Letters(mailbox)
  const listeners = new Set<Listener>()
  const post: Post = {
    opensWith: 'read_mail',
    lettersSince: (accountId, since, accounts, signal) => letters.since({ accountId, accounts, signal }, since),
    listen(accountId, accounts, changed) {
      const listener = new Listener(accountId, accounts, changed, pace)
      listeners.add(listener)
      listener.start()
      return () => {
        listeners.delete(listener)
        listener.stop()
      }
    },
  }
  return {
    name: 'mail',
    label: 'Mail',
    readsLabel: 'your mail',
    practice: false,
    personal: true,
    file: null,
    setup: mailSetup,
    scope: SCOPE_FIELDS,
    reads: [searchMail, readMail, readThread, readAttachment, listMailingLists].map((read) => read(mailbox)),
    actions: [sendMail(mailbox), moveMail(mailbox), unsubscribe(mailbox, network), answerInvitation(mailbox)],
    holder: mailHolder(mailbox),

    post,
    trigger: mailTrigger(letters, post),

    checkPacket({ reads, zone, routine }) {
      const { scope = {} } = reads.find(({ connection }) => connection === 'mail') ?? {}
      new Scope(scope, zone, [])
      if (routine && scope.until)
        throw new Refusal(
          'invalid_input',
          `A job that reads only mail until ${scope.until} can't repeat: later runs would find nothing new. Write it without that limit.`,
        )
    },

    disconnect(accountId) {
      mailbox.disconnect(accountId)
      // After sleep the letters still hold, but a changed account may be another mailbox.
      if (accountId !== undefined) letters.forget(accountId)
      for (const listener of listeners)
        if (accountId === undefined || listener.accountId === accountId) listener.start()
    },
  }
}
