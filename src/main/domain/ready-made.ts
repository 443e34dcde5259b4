import type { Limits } from '../../../schemas/types.generated.ts'

export interface ReadyMade {
  id: string
  title: string
  summary: string
  objective: string
  needs: string[]
  /** Used if it is set up, or can do with files that are handed to it. */
  likes: string[]
  /** Those whose connection is not set up are left out. */
  actions: string[]
  limits: Limits
  days: number
  manualMinutes: number
  /** The schedule that suits it, in words. */
  repeats?: string
}

export const READY_MADE: ReadyMade[] = [
  {
    id: 'quotes',
    title: 'Get quotes and book the best',
    summary: 'Asks several firms, compares their answers with your budget and calendar, and checks the confirmation.',
    objective:
      'Ask [their mail addresses] for a quote and their earliest slots for [what you need], under [your budget]. ' +
      'Wait up to three days for the answers. Then offer me the best that fit my calendar, accept the one that I choose, ' +
      'put it in my calendar, and wait for the confirmation.',
    needs: ['mail'],
    likes: ['calendar'],
    actions: ['mail.send', 'calendar.add', 'calendar.move', 'calendar.remove', 'handoff.to_person'],
    limits: {},
    days: 14,
    manualMinutes: 45,
  },
  {
    id: 'invitations',
    title: 'Answer my invitations',
    summary: 'Finds unanswered invitations, checks each against your calendar, and proposes the replies.',
    objective:
      'Find the invitations of the last two weeks that I have not answered. ' +
      'Propose accepting those that fit my calendar and declining those that clash, as one list.',
    needs: ['mail', 'calendar'],
    likes: [],
    actions: ['mail.answer_invitation', 'calendar.answer_invitation', 'calendar.add'],
    limits: { replies: true },
    days: 3,
    manualMinutes: 15,
  },
  {
    id: 'unsubscribe',
    title: 'Unsubscribe from lists I don’t read',
    summary: 'Finds the mailing lists that you leave unread, and offers them as one tick list.',
    objective:
      'Find the mailing lists whose mail I have hardly opened in the last three months, and propose unsubscribing from them, as one list.',
    needs: ['mail'],
    likes: [],
    actions: ['mail.unsubscribe', 'handoff.to_person'],
    limits: {},
    days: 3,
    manualMinutes: 30,
  },
  {
    id: 'bill',
    title: 'Chase or dispute a bill',
    summary: 'Finds the bill, drafts the mail with the facts, waits for the answer and follows up.',
    objective:
      'Find the bill from [who] about [what]. Write to them that [what is wrong, or what I am owed], and ask them to put it right and confirm that. ' +
      'If they have not answered in five days, propose a reminder.',
    needs: ['mail'],
    likes: [],
    actions: ['mail.send', 'handoff.to_person'],
    limits: { replies: true },
    days: 21,
    manualMinutes: 40,
  },
  {
    id: 'renewal',
    title: 'Cancel or renew before a deadline',
    summary: 'Finds the terms and the last day, puts the choice to you in time, and watches for the confirmation.',
    objective:
      'Find the terms and the renewal date of [the subscription or contract]. Before the last day to cancel, ask me whether to ' +
      'cancel or renew. Write to them or tell me where to do it, expect their confirmation, and wait for it.',
    needs: ['mail'],
    likes: ['calendar'],
    actions: ['mail.send', 'calendar.add', 'handoff.to_person'],
    limits: { replies: true },
    days: 60,
    manualMinutes: 25,
  },
  {
    id: 'receipts',
    title: 'File my receipts each month',
    summary: 'Finds last month’s receipts in your mail, and offers them as one tick list to save in a folder.',
    objective:
      'Find the receipts and invoices that came by mail last month. Propose saving each in my folder, in a subfolder ' +
      'for its month (YYYY-MM) and named by its date and seller, as one list. Leave out what is already filed.',
    needs: ['mail', 'documents'],
    likes: [],
    actions: ['documents.save'],
    limits: {},
    days: 7,
    manualMinutes: 30,
    repeats: 'on the 1st of each month at 9:00',
  },
  {
    id: 'subscriptions',
    title: 'Find subscriptions in this statement',
    summary: 'Lists the payments that recur in a bank statement, with their price changes and what they cost a year.',
    objective:
      'Find the recurring payments in my bank statement. Tell me which look like subscriptions, ' +
      'which have gone up in price, and what they cost a year.',
    needs: [],
    likes: ['documents'],
    actions: [],
    limits: {},
    days: 3,
    manualMinutes: 30,
  },
  {
    id: 'compare',
    title: 'Compare these quotes',
    summary: 'Reads the quotes that you drop on it, sets their totals side by side, and says how they differ.',
    objective:
      'Read each of these quotes and compare their full prices, with tax and any extras. ' +
      'Tell me which is cheapest, and what one includes that another leaves out.',
    needs: [],
    likes: ['documents'],
    actions: [],
    limits: {},
    days: 3,
    manualMinutes: 20,
  },
]
