import type { Connection } from '../../domain/connection.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { count } from '../../domain/text.ts'
import { DAY } from '../../domain/time.ts'
import { add } from './add.ts'
import { expandFile } from './agenda.ts'
import { answerInvitation } from './answer.ts'
import { move } from './move.ts'
import { freeTime, listEvents } from './reads.ts'
import { remove } from './remove.ts'
import { setup } from './setup.ts'

/** CalDAV accounts, and read-only feeds and files. It keeps nothing between calls. */
export function calendar(): Connection {
  return {
    name: 'calendar',
    label: 'Calendar',
    readsLabel: 'your calendar',
    practice: false,
    personal: true,
    setup,
    scope: [
      {
        name: 'calendars',
        label: 'Only these calendars',
        type: 'list',
        optional: true,
        hint: 'One name a line. Clashes with the others won’t be seen.',
      },
    ],
    file: { label: 'A calendar file', hint: 'An .ics file. It is only read.', most: 1, extensions: ['.ics', '.ical'] },
    reads: [listEvents, freeTime],
    actions: [add, move, remove, answerInvitation],

    async inspectFile(file, zone) {
      const start = Date.now()
      const { events, unread } = await expandFile(file, { start, end: start + 31 * DAY }, zone).catch(
        (error: unknown) => {
          throw new Refusal('invalid_input', `${file.name} can’t be used. ${messageOf(error)}`)
        },
      )
      return {
        summary: count(events, 'event'),
        warnings: unread.slice(0, 20).map(({ reason }) => reason),
        currency: null,
      }
    },

    checkPacket({ reads }) {
      if (
        reads.some(
          ({ connection, accounts, files }) => connection === 'calendar' && accounts.length + files.length === 0,
        )
      )
        throw new Refusal('invalid_input', 'Set up a calendar account, or hand over an .ics file.')
    },
  }
}
