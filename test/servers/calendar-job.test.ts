import { expect, onTestFinished, test } from 'vitest'
import { entriesOf, modelServer, testApp } from '../support/app.ts'
import { startCalendarServer } from '../support/calendar/server.ts'
import { FINISH } from '../support/packets.ts'

test('a job adds one event and completes, though the server’s reply is lost', async () => {
  const server = await startCalendarServer()
  onTestFinished(() => server.close())
  await server.addEvent({ title: 'Dentist', start: '2031-01-08T14:00:00Z', end: '2031-01-08T15:00:00Z' })
  const addAt = (start: string, end: string) => ({
    tool: 'request_decision',
    input: {
      options: [
        {
          actions: [
            { kind: 'calendar.add', input: { title: 'Gym', start: `2031-01-08T${start}`, end: `2031-01-08T${end}` } },
          ],
        },
      ],
      reason: 'It is free.',
    },
  })
  const day = { from: '2031-01-08', to: '2031-01-08' }
  const reads = ['list_events', 'free_time'].map((tool) => ({ tool, input: day }))
  const model = await modelServer([...reads, addAt('09:00', '10:00'), addAt('10:00', '11:00'), FINISH])
  const app = await testApp({ env: model.env })
  const account = await app.ask('accounts.save', { connection: 'calendar', values: server.values })
  const asked = await app.start({
    objective: 'Find an hour for the gym.',
    zone: 'America/New_York',
    reads: [{ connection: 'calendar', accounts: [account.id] }],
    actions: ['calendar.add'],
    limits: {},
  })
  expect(asked.request?.options[0]?.actions[0]?.description.button).toBe('Add to calendar, Wed 10:00')
  server.proxy.dropNextReply()
  const ended = await app.approve(asked)
  expect(ended.job.state).toBe('completed')
  expect(entriesOf(ended, 'receipt')).toMatchObject([{ fate: 'done', proof: 'read_back' }])
  expect(server.proxy.writes).toHaveLength(1)
})
