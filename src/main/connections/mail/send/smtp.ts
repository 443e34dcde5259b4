// One SMTP conversation, driven phase by phase so that a failure says whether the mail may have gone.
import { connect } from 'node:net'
import { Readable } from 'node:stream'
import type SMTPConnection from 'nodemailer/lib/smtp-connection'
import { trustSystemAuthorities } from '../../../domain/certificates.ts'
import { Refusal } from '../../../domain/refusal.ts'
import { MINUTE, SECOND } from '../../../domain/time.ts'
import { type Cause, notSignedIn, saidWithout, withoutPassword } from '../failures.ts'
import type { MailSettings } from '../settings.ts'

export interface Submitted {
  accepted: string[]
  rejected: string[]
  response: string
}

type Failure = Partial<Error & { code: string; responseCode: number }>

interface Line {
  connection: SMTPConnection
  /** Ends with its callback, or with the connection or the signal if either ends first. */
  phase: <Value>(start: (done: (error?: Error | null, value?: Value) => void) => void) => Promise<Value | undefined>
  close: () => void
}

interface SignedIn extends Line {
  /** The server's words, fit to keep: from now on they may repeat the password. */
  quote: (said: string) => string
}

async function lineTo({ smtp: { host, port, security } }: MailSettings, signal: AbortSignal): Promise<Line> {
  const { default: Connection } = await import('nodemailer/lib/smtp-connection')
  trustSystemAuthorities()
  signal.throwIfAborted()
  // With a socket of its own the library would go round the system's resolver, and could linger after an abort.
  const socket = connect({ host, port, noDelay: true })
  const connection = new Connection({
    connection: socket,
    host,
    port,
    secure: security === 'tls',
    requireTLS: true,
    tls: { rejectUnauthorized: true, host },
    // The default is this computer's name, which recipients would see.
    name: '[127.0.0.1]',
    connectionTimeout: 15 * SECOND,
    greetingTimeout: 15 * SECOND,
    socketTimeout: 1.5 * MINUTE,
  })
  const broken = Promise.withResolvers<never>()
  broken.promise.catch(() => {})
  const abort = (): void => broken.reject(new Error('There was no answer in time.'))
  signal.addEventListener('abort', abort)
  socket.on('error', broken.reject)
  connection.on('error', broken.reject)
  // The library reports the cause just after this event.
  connection.once('end', () => setImmediate(() => broken.reject(new Error('The connection was closed.'))))
  return {
    connection,
    phase: (start) =>
      new Promise((resolve, reject) => {
        broken.promise.catch(reject)
        start((error, value) => (error ? reject(error) : resolve(value)))
      }),
    close() {
      signal.removeEventListener('abort', abort)
      connection.close()
      socket.destroy()
    },
  }
}

function causeOf(error: unknown, said: string): Cause {
  const { code, responseCode = 0 } = error as Failure
  if (code === 'EAUTH' && responseCode >= 500) return 'password'
  if (/certificate/i.test(said)) return 'certificate'
  if (/ENOTFOUND|EAI_AGAIN/.test(said)) return 'not_found'
  if (said.includes('ECONNREFUSED')) return 'port_closed'
  if (said.includes('STARTTLS')) return 'no_starttls'
  if (said.includes('SSL routines')) return 'no_tls'
  return code === 'ETIMEDOUT' ? 'silent' : 'other'
}

/** Nothing has been sent yet, so every failure here is a `Refusal`. */
export async function signedIn(settings: MailSettings, password: string, signal: AbortSignal): Promise<SignedIn> {
  let opened: Line | undefined
  try {
    const { connection, phase } = (opened = await lineTo(settings, signal))
    await phase((done) => connection.connect(done))
    await phase((done) => connection.login({ user: settings.username, pass: password }, (error) => done(error)))
    return { ...opened, quote: (said) => withoutPassword(password, settings.username, said) }
  } catch (error) {
    opened?.close()
    const said = saidWithout(password, settings.username, error)
    throw notSignedIn('smtp', settings, causeOf(error, said), said)
  }
}

/** Signs in and leaves. Throws a `Refusal` that says what to put right. */
export async function checkSmtp(settings: MailSettings, password: string, signal: AbortSignal): Promise<void> {
  const line = await signedIn(settings, password, signal)
  line.close()
}

/** Throws a `Refusal` only if the message never left, or the server answered it with a permanent no. */
export async function submit(
  { connection, phase, close, quote }: SignedIn,
  envelope: { from: string; to: string[] },
  raw: Buffer,
): Promise<Submitted> {
  let hasLeft = false
  // It is read only once the server has asked for the message.
  const message = new Readable({
    read(): void {
      hasLeft = true
      this.push(raw)
      this.push(null)
    },
  })
  try {
    const info = await phase<Submitted>((done) => connection.send({ ...envelope, size: raw.length }, message, done))
    if (!info) throw new Error('It gave no answer.')
    return { accepted: info.accepted, rejected: info.rejected, response: quote(info.response) }
  } catch (error) {
    const { code, responseCode = 0, message: text = '' } = error as Failure
    const said = quote(text)
    // A 4xx at this point is often a relay that gave up waiting for a server which did deliver.
    if (hasLeft && !(code === 'EMESSAGE' && responseCode >= 500))
      throw new Error(`The mail server was given the whole mail, and did not say that it took it (${said}).`)
    throw new Refusal('service_down', `The mail server did not take the mail, so nothing was sent (${said}).`)
  } finally {
    close()
  }
}
