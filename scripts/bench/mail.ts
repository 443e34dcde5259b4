// Times a search and the first read on a large mailbox, against the same IMAP commands issued bare.
import { once } from 'node:events'
import tls from 'node:tls'
import { ImapFlow } from 'imapflow'
import type { JsonObject } from '../../schemas/types.generated.ts'
import { mail } from '../../src/main/connections/mail/index.ts'
import { MINUTE } from '../../src/main/domain/time.ts'
import { mailContext, ME, memoryAccounts, rawMail, startMailServers } from '../../test/support/mail/servers.ts'
import { amount, type Figure, ratio, type Row, type Setting, worstFirst } from './figures.ts'
import { medians, timed } from './timing.ts'

const SEARCHES: [what: string, input: JsonObject, rounds: number][] = [
  ['No filter', {}, 41],
  ['By sender', { from: 'sender7@' }, 21],
  ['By subject', { subject: 'Invoice 4242' }, 21],
  ['Full text', { text: 'reference-4242' }, 3],
]

/** The commands that `work` sends, without their tags. */
async function commandsOf(work: () => Promise<void>): Promise<string[]> {
  const prototype = ImapFlow.prototype as unknown as { write: (chunk: Buffer | string) => unknown }
  const { write } = prototype
  const commands: string[] = []
  prototype.write = function (chunk) {
    commands.push(String(chunk).trim().replace(/^\S+ /, ''))
    return write.call(this, chunk)
  }
  await work().finally(() => (prototype.write = write))
  return commands
}

/** A socket that parses nothing: it only waits for the line that ends each answer. */
async function bareConnection(socket: tls.TLSSocket): Promise<(command: string) => Promise<void>> {
  await once(socket, 'data')
  let tail = ''
  let answered = Promise.withResolvers<void>()
  socket.on('error', (error) => answered.reject(error))
  socket.on('data', (chunk: Buffer) => {
    tail = (tail + chunk.subarray(-2000).toString('latin1')).slice(-2000)
    const status = /\nbare (\w+) .*\r\n$/.exec(tail)?.[1]
    if (status === 'OK') answered.resolve()
    else if (status) answered.reject(new Error(tail))
  })
  return (command) => {
    tail = '\n'
    answered = Promise.withResolvers()
    socket.write(`bare ${command}\r\n`)
    return answered.promise
  }
}

export async function mailSearch({ isQuick }: Setting): Promise<Row[]> {
  const messages = isQuick ? 5000 : 50_000
  const servers = await startMailServers()
  const form = servers.form()
  const connection = mail()
  const context = mailContext(memoryAccounts(form))
  const run = (name: string, given: JsonObject) =>
    connection.reads.find((read) => read.name === name)!.run(given, context)
  async function searchAndRead(input: JsonObject): Promise<void> {
    const [first] = (await run('search_mail', input)).shown.mails as { id: string }[]
    await run('read_mail', { id: first!.id })
  }

  try {
    for (let index = 0; index < messages; index++) {
      const text = `${'Thank you for your order. '.repeat(3)}\n`.repeat(20) + `reference-${index}`
      const raw = rawMail({ from: `sender${index % 200}@shop.test`, subject: `Invoice ${index}`, text })
      await servers.deliver(ME, raw, { at: Date.now() - (messages - index) * 10 * MINUTE, seen: true })
    }
    const bare = await bareConnection(tls.connect({ host: form.imapHost, port: Number(form.imapPort) }).setNoDelay())
    await bare(`LOGIN ${form.username} ${form.password}`)
    const figures: Figure[] = []
    for (const [what, input, rounds] of SEARCHES) {
      // The first run signs in and fills the server's caches.
      await searchAndRead(input)
      const commands = await commandsOf(() => searchAndRead(input))
      const sendBare = async (): Promise<void> => {
        for (const command of commands) await bare(command)
      }
      const times = await medians(rounds, [() => timed(() => searchAndRead(input)), () => timed(sendBare)])
      figures.push(ratio(what, times, 'ms', 1.2))
    }
    return [{ title: `Mail search and first read, on ${amount(messages)} messages`, figures: worstFirst(figures) }]
  } finally {
    connection.disconnect?.()
    await servers.stop()
  }
}
