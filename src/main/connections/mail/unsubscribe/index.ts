import type { Id } from '../../../../../schemas/types.generated.ts'
import type { ActionKind } from '../../../domain/connection.ts'
import { sourcesIn } from '../../../domain/offered.ts'
import { Refusal } from '../../../domain/refusal.ts'
import { clip, oneLine } from '../../../domain/text.ts'
import { MINUTE } from '../../../domain/time.ts'
import { isUnder } from '../../links.ts'
import { fetchPublic, type Network, systemNetwork } from '../../public-web.ts'
import type { Mailbox } from '../mailbox.ts'
import { header } from '../message.ts'
import { MAIL_ID } from '../send/read-mail.ts'
import { accessFor, accessOf, ACCOUNT_CHANGED, settingsOf } from '../settings.ts'
import { ONE_CLICK, oneClickIn } from './one-click.ts'

type Input = { mail_id: string }
type Leaving = { accountId: Id; address: string; sender: string; list: string; url: string; signer: string }

/** Only the status matters. */
const MOST_BYTES = 16_384

export function unsubscribe(mailbox: Mailbox, network: Network = systemNetwork): ActionKind<Input, Leaving> {
  return {
    kind: 'mail.unsubscribe',
    label: 'unsubscribe from a mailing list',
    oncePerJob: false,
    landsWithin: MINUTE,
    whatToCheck: 'A list gives no receipt. See whether its mail stops within a few days.',
    input: {
      type: 'object',
      properties: { mail_id: { ...MAIL_ID, description: 'A recent mail of the list.' } },
      required: ['mail_id'],
      additionalProperties: false,
    },
    editable: () => ({ type: 'object', properties: {}, additionalProperties: false }),

    async prepare({ mail_id: id }, context) {
      const access = accessOf(context)
      const mail = await mailbox.read(id, context)
      const { url, signers } = await oneClickIn(mail, network, context.signal)
      const sender = mail.from.address || 'an unnamed sender'
      const domain = sender.slice(sender.lastIndexOf('@') + 1)
      const ownSigner = signers.find((each) => isUnder(domain, each) || isUnder(each, domain))
      const signer = clip(ownSigner ?? signers.join(', '), 300)
      const list = clip(oneLine(header(mail, 'list-id') ?? ''), 200)
      const folders = await mailbox.use(access, (session) => session.folders())
      const isJunk = folders.some(({ path, role }) => path === mail.folder && role === 'Junk')
      const source = sourcesIn(context.evidence).find(({ letter }) => letter?.id === id)?.ref
      const text = `${signer} signed this way to unsubscribe`
      return {
        payload: { accountId: access.accountId, address: settingsOf(access).address, sender, list, url, signer },
        facts: source ? [{ text, source }] : [],
        warnings: [
          ...(ownSigner ? [] : [`The mail says that it is from ${sender}, but it was signed by ${signer}.`]),
          ...(isJunk ? [`The mail from ${sender} is junk. Unsubscribing tells its sender that you read it.`] : []),
        ],
      }
    },

    // No mail is written, so the limit on recipients does not apply.
    terms: () => ({}),

    describe: ({ address, sender, list, url, signer }) => ({
      title: clip(sender, 300),
      sentence: `Unsubscribe ${address} from the mail of ${sender}.`,
      button: 'Unsubscribe',
      fields: [
        { label: 'Account', value: address },
        { label: 'Sender', value: sender },
        ...(list ? [{ label: 'List', value: list, freeText: true }] : []),
        { label: 'Request goes to', value: new URL(url).host },
        { label: 'Signed by', value: signer },
      ],
      irreversible: 'To get this mail again you would have to sign up again.',
    }),

    recheck: async (call) => (settingsOf(accessFor(call)).address === call.payload.address ? null : ACCOUNT_CHANGED),

    async execute({ payload: { url }, signal }) {
      const headers = { 'content-type': 'application/x-www-form-urlencoded' }
      const request = { method: 'POST', headers, body: ONE_CLICK, maxBytes: MOST_BYTES, signal } as const
      const { status } = await fetchPublic(url, request, network)
      const { host } = new URL(url)
      if (status >= 200 && status < 300) return { host, status }
      if (status >= 400 && status < 500)
        throw new Refusal('service_down', `${host} refused the request (HTTP ${status}).`)
      // Some lists redirect after doing it, and some fail after doing it.
      throw new Error(`${host} answered with HTTP ${status}, which says neither yes nor no.`)
    },

    async readBack({ payload: { url } }, reported) {
      if (!reported) return { status: 'unknown', reason: 'A list can’t be asked whether it took the request.' }
      const comparison = [{ label: 'Taken by', approved: new URL(url).host, found: String(reported.host) }]
      return { status: 'found', proof: 'accepted', record: reported, comparison }
    },
  }
}
