import { expect, it } from 'vitest'
import { testApp } from '../support/app.ts'
import { withOffers } from '../support/packets.ts'

const OFFERS = 'provider,slot,price,rating\nQuillfeather Motors,2031-04-01 09:00,100,5\n'

it('takes a file of 10 MB, and refuses one byte more by its name before any connection reads it', async () => {
  const t = await testApp()
  const inspect = (bytes: number) =>
    t.ask('connections.inspectFile', {
      connection: 'practice',
      file: { name: 'mine.csv', base64: Buffer.from(OFFERS.padEnd(bytes, '\n')).toString('base64') },
    })
  expect((await inspect(10 * 2 ** 20)).summary).toBe('1 offer')
  await expect(inspect(10 * 2 ** 20 + 1)).rejects.toThrow('“mine.csv” is larger than 10 MB.')
  await expect(t.start(withOffers(OFFERS.padEnd(11 * 2 ** 20)))).rejects.toThrow('” is larger than 10 MB.')
})

it('says that it is quitting if it closes while a job’s file is being read', async () => {
  const t = await testApp()
  const refused = expect(t.start(withOffers(OFFERS))).rejects.toThrow('Who Decides is quitting.')
  await t.app.close()
  await refused
})
