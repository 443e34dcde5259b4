// Which browsers are signed in. Nothing is kept for one that is not, so a stranger can't crowd anyone out.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { App } from '../api/app.ts'
import type { Client } from '../api/client.ts'
import { isToken, newToken } from '../api/local/token.ts'

export const MOST_SIGN_INS = 32

const KEY_HEADER = 'who-decides-key'

/**
 * A browser sends its cookies to every port of a host, so any other local server can learn the cookie. The key is
 * kept by the page, in storage that belongs to this port alone. It takes both to be signed in.
 */
interface SignIn {
  cookie: string
  key: string
  client: Client
}

/** With the port in it, so that two consoles do not sign each other out. */
const cookieName = (request: IncomingMessage): string => `who-decides-${request.socket.localPort}`

/** All of them, since another local server can set one of the same name beside ours. */
function cookiesIn(request: IncomingMessage): string[] {
  const prefix = `${cookieName(request)}=`
  const pairs = (request.headers.cookie ?? '').split(/;\s*/)
  return pairs.filter((pair) => pair.startsWith(prefix)).map((pair) => pair.slice(prefix.length))
}

async function isOpen(client: Client): Promise<boolean> {
  return (await client.asking()('lock.status', {})).state === 'open'
}

export class SignIns {
  readonly #app: App
  /** The least recently used comes first. */
  readonly #all = new Set<SignIn>()

  constructor(app: App) {
    this.#app = app
  }

  stranger(): Client {
    return this.#app.client('console')
  }

  #presentedBy(request: IncomingMessage): SignIn | undefined {
    const signIn = [...this.#all].find(({ key }) => isToken(request.headers[KEY_HEADER], key))
    return signIn && cookiesIn(request).some((cookie) => isToken(cookie, signIn.cookie)) ? signIn : undefined
  }

  #end(signIn: SignIn | undefined): void {
    if (signIn && this.#all.delete(signIn)) signIn.client.leave()
  }

  /** The request's own client, or null if it is not signed in or the lock has since ended its sign-in. */
  async clientOf(request: IncomingMessage): Promise<Client | null> {
    const signIn = this.#presentedBy(request)
    if (!signIn) return null
    if (!(await isOpen(signIn.client))) this.#end(signIn)
    if (!this.#all.delete(signIn)) return null
    this.#all.add(signIn)
    return signIn.client
  }

  /** For a client that has just signed in. Whatever the browser held before is worthless from now on. */
  begin(client: Client, request: IncomingMessage, response: ServerResponse): void {
    this.#end(this.#presentedBy(request))
    const signIn = { cookie: newToken(), key: newToken(), client }
    this.#all.add(signIn)
    if (this.#all.size > MOST_SIGN_INS) this.#end([...this.#all][0])
    response.setHeader('Set-Cookie', `${cookieName(request)}=${signIn.cookie}; Path=/api; HttpOnly; SameSite=Strict`)
    response.setHeader(KEY_HEADER, signIn.key)
  }
}
