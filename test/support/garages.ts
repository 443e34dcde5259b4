// A mailbox, a calendar, three garages that answer by mail, and a scripted model that books one of them.
import type { PacketDraft } from '../../schemas/types.generated.ts'
import { formatDate, wallClock } from '../../schemas/values.ts'
import { addDays } from '../../src/main/domain/time.ts'
import { zonedTime } from '../../src/main/domain/wall-time.ts'
import { startCalendarServer } from './calendar/server.ts'
import { ME, rawMail, startMailServers } from './mail/servers.ts'
import { type ModelCall, startModelServer, type Turn } from './model/server.ts'
import { dollars } from './packets.ts'

export const [JUNIPER, HARBOUR, GONE] = ['service@juniper.test', 'desk@harbour.test', 'bookings@gone.test']

const request = (options: object[], reason: string) => ({
  tool: 'request_decision',
  input: { options, reason, more_to_do: true },
})

export async function startGarages(zone = 'America/New_York') {
  const [mail, calendar] = await Promise.all([startMailServers({ users: [JUNIPER, HARBOUR] }), startCalendarServer()])
  const day = addDays(wallClock(Date.now(), zone).date, 10)
  const at = (time: string) => zonedTime(day, time, zone).instant
  await calendar.addEvent({ title: 'Dentist', start: at('08:00'), end: at('09:30') })

  const booking = (to: string, id: string, price: string, start: string, end: string) => ({
    actions: [
      {
        kind: 'mail.send',
        input: {
          to,
          subject: 'Re: Quote for a car service',
          body: `Please book me in on ${formatDate(day)} at ${start}, for ${price}.`,
          reply_to_id: id,
          accepts_price: price,
          accepts_time: `${day} ${start}`,
        },
      },
      { kind: 'calendar.add', input: { title: 'Car service', start: `${day}T${start}`, end: `${day}T${end}` } },
    ],
  })

  /** It takes its ids from what the app tells it. Its first choice breaks the budget and clashes with the dentist. */
  function script({ toolResults }: ModelCall): Turn {
    const arrivals = toolResults
      .filter(({ name }) => name === 'wait')
      .map(({ text }) => JSON.parse(text).news[0].arrived)
    const idFrom = (from: string) => arrivals.at(-1).find((letter: { from: string }) => letter.from === from).id
    const wait = (wake_on: string) => ({ tool: 'wait', input: { wake_on, until: `${addDays(day, -7)}T17:00` } })
    const enquiry = (to: string) => ({
      kind: 'mail.send',
      input: {
        to,
        subject: 'Quote for a car service',
        body: 'Hello,\n\nWhat would an annual service cost, and when could you do it?\n\nThank you',
      },
    })
    const steps = [
      () =>
        request(
          [{ batch: true, actions: [JUNIPER, HARBOUR, GONE].map(enquiry) }],
          'These are the three that you named.',
        ),
      () => wait('every_reply'),
      () => ({ tool: 'list_events', input: { from: day, to: day } }),
      () =>
        request(
          [
            booking(HARBOUR, idFrom(HARBOUR), '$195', '10:00', '11:00'),
            booking(JUNIPER, idFrom(JUNIPER), '$139', '08:30', '09:30'),
          ],
          'It is soonest.',
        ),
      () =>
        request(
          [booking(JUNIPER, idFrom(JUNIPER), '$139', '10:30', '11:30')],
          'It is within your budget, and after the dentist.',
        ),
      () => wait('first_reply'),
      () => ({ tool: 'check_confirmation', input: { message_id: idFrom(JUNIPER) } }),
    ]
    return (
      steps[toolResults.length]?.() ?? { tool: 'finish', input: { result: 'done', words: 'Your service is booked.' } }
    )
  }
  const model = await startModelServer('openai-compatible', script)

  /** The garage answers the last mail that it got, quoting it as mail programs do. */
  async function answer(garage: string, words: string) {
    const asked = (await mail.list(garage)).at(-1)!
    const quoted = asked.raw.split('\r\n\r\n').slice(1).join('\n').replaceAll(/^/gm, '> ')
    const text = `${words}\n\nOn Monday, ${ME} wrote:\n${quoted}`
    await mail.deliver(
      ME,
      rawMail({ from: garage, subject: 'Re: Quote for a car service', inReplyTo: asked.messageId, text }),
    )
  }

  const packet: PacketDraft = {
    objective: `Ask ${JUNIPER}, ${HARBOUR} and ${GONE} for a car service under $180 in the morning, and book the best.`,
    zone,
    reads: [{ connection: 'mail' }, { connection: 'calendar' }],
    actions: ['mail.send', 'calendar.add'],
    limits: {
      spendUnder: dollars(180),
      timeOfDay: { from: '00:00', before: '12:00' },
      recipients: [JUNIPER, HARBOUR, GONE],
    },
  }
  return {
    mail,
    calendar,
    model,
    packet,
    day,
    answer,
    /** With the passwords, which a process with no keychain forgets when it ends. */
    env: {
      ...model.env,
      ...mail.env,
      WD_MAIL_PASSWORD: mail.form().password,
      WD_CALENDAR_PASSWORD: calendar.values.password,
    },
    juniperQuotes: () =>
      answer(JUNIPER, `It is $139. We have ${formatDate(day)} at 08:30, or ${formatDate(day)} at 10:30.`),
    harbourQuotes: () => answer(HARBOUR, `We can do ${formatDate(day)} at 10:00, for $195.`),
    juniperConfirms: (price = '$139') => answer(JUNIPER, `Confirmed: ${formatDate(day)} at 10:30 for ${price}.`),
    stop: () => Promise.all([mail.stop(), calendar.close(), model.close()]),
  }
}
