// A submission server that delivers only to the local Dovecot, and goes wrong on demand.
import { once } from 'node:events'
import type { AddressInfo, Socket } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { SMTPServer, type SMTPServerSession } from 'smtp-server'
import { deliveryReport } from './samples.ts'

/** At `data` the whole message has come but is not yet taken. At `accepted` it is delivered, but not yet answered. */
export type SmtpPhase = 'connect' | 'auth' | 'from' | 'to' | 'data' | 'accepted'

/** Each holds until it is unset. */
export interface SmtpFaults {
  /** Closes the connection with no reply. `accepted` is the reply that is lost after DATA. */
  dropAt?: SmtpPhase
  refuse?: { at: Exclude<SmtpPhase, 'accepted'>; code: number }
  /** Answered with 550 at RCPT TO. */
  rejectRecipients?: string[]
  /** Accepted, then bounced. So is every address that is not a user. */
  bounceRecipients?: string[]
  bounceInto?: string
  filesSentCopy?: boolean
  /** The words of its yes to a message. */
  acceptsWith?: string
  /** Awaited before the server acts on each phase. */
  onPhase?: (phase: SmtpPhase) => unknown
}

export interface Submission {
  user: string
  from: string
  to: string[]
  raw: string
}

interface Behind {
  key: Buffer
  cert: Buffer
  passwords: Map<string, string>
  deliver: (address: string, raw: string | Uint8Array, filing?: { folder?: string; seen?: boolean }) => Promise<void>
}

const refusal = (responseCode: number, text: string) => Object.assign(new Error(text), { responseCode })

export async function startSmtp({ key, cert, passwords, deliver }: Behind) {
  const sockets = new Map<number | undefined, Socket>()
  const smtp = {
    faults: {} as SmtpFaults,
    /** Every message that it took, whether or not the client heard so. */
    accepted: [] as Submission[],
    ports: { tls: 0, starttls: 0 },
    async stop() {
      const closed = servers.map((server) => new Promise<void>((resolve) => server.close(resolve)))
      for (const socket of sockets.values()) socket.destroy()
      await Promise.all(closed)
    },
  }

  async function reach(phase: SmtpPhase, session: SMTPServerSession) {
    await smtp.faults.onPhase?.(phase)
    const { dropAt, refuse } = smtp.faults
    if (dropAt === phase) {
      sockets.get(session.remotePort)?.destroy()
      await new Promise(() => {})
    }
    if (refuse?.at === phase) throw refusal(refuse.code, `Refused at ${phase}`)
  }

  async function take(bytes: Buffer, session: SMTPServerSession) {
    const { mailFrom, rcptTo } = session.envelope
    const [user, raw] = [String(session.user), bytes.toString()]
    const to = rcptTo.map(({ address }) => address)
    await reach('data', session)
    smtp.accepted.push({ user, from: mailFrom ? mailFrom.address : '', to, raw })
    const { filesSentCopy, bounceRecipients, bounceInto } = smtp.faults
    if (filesSentCopy) await deliver(user, bytes, { folder: 'Sent', seen: true })
    for (const address of to.map((typed) => typed.toLowerCase())) {
      if (passwords.has(address) && !bounceRecipients?.includes(address)) await deliver(address, bytes)
      else await deliver(user, deliveryReport(raw, user, address), bounceInto ? { folder: bounceInto } : undefined)
    }
    await reach('accepted', session)
  }

  const servers = [true, false].map(
    (secure) =>
      new SMTPServer({
        secure,
        key,
        cert,
        name: 'localhost',
        disableReverseLookup: true,
        closeTimeout: 100,
        onConnect: (session, done) => void reach('connect', session).then(() => done(), done),
        onAuth: ({ username = '', password }, session, done) =>
          void reach('auth', session).then(() => {
            if (passwords.get(username) === password) done(null, { user: username })
            else done(refusal(535, 'Authentication failed'))
          }, done),
        onMailFrom: (_address, session, done) => void reach('from', session).then(() => done(), done),
        onRcptTo: ({ address }, session, done) =>
          void reach('to', session).then(
            () => done(smtp.faults.rejectRecipients?.includes(address) ? refusal(550, 'No such user') : undefined),
            done,
          ),
        onData: (stream, session, done) =>
          void buffer(stream)
            .then((bytes) => take(bytes, session))
            .then(() => done(null, smtp.faults.acceptsWith), done),
      }),
  )
  const [tls = 0, starttls = 0] = await Promise.all(
    servers.map(async (server) => {
      // Clients that are killed or that distrust the certificate are part of the tests.
      server.on('error', () => {})
      server.server.on('connection', (socket: Socket) => sockets.set(socket.remotePort, socket))
      await once(server.listen(0, '127.0.0.1'), 'listening')
      return (server.server.address() as AddressInfo).port
    }),
  )
  smtp.ports = { tls, starttls }
  return smtp
}
