// Sends a frozen mail once, and says what is known of it afterwards.
import type { Comparison, JsonObject } from '../../../../../schemas/types.generated.ts'
import type { ActionCall, ReadBack } from '../../../domain/connection.ts'
import { messageOf, Refusal } from '../../../domain/refusal.ts'
import { oneLine } from '../../../domain/text.ts'
import { MINUTE, SECOND } from '../../../domain/time.ts'
import { messageIdFor } from '../ids.ts'
import type { Mailbox } from '../mailbox.ts'
import { header } from '../message.ts'
import { accessFor, ACCOUNT_CHANGED, settingsOf } from '../settings.ts'
import { fetchAttachments } from './attachments.ts'
import { accountDigest, compose, type Outgoing, recipientsOf } from './outgoing.ts'
import { signedIn, submit } from './smtp.ts'

/** Marks the copy that the app files, which unlike the provider's is no word from the other side. */
const OWN_COPY = 'X-Who-Decides-Copy'
const FILING_LIMIT = 10 * SECOND

export const SENDING = {
  oncePerJob: false,
  landsWithin: 10 * MINUTE,
  whatToCheck: 'Look in your Sent folder, or ask the recipient. A mail that is missing from Sent may still have gone.',
}

type Call = ActionCall<Outgoing>

export async function obstacleToSending(mailbox: Mailbox, call: Call): Promise<string | null> {
  const access = accessFor(call)
  if (accountDigest(settingsOf(access)) !== call.payload.account) return ACCOUNT_CHANGED
  await access.accounts.secret(access.accountId, 'password')
  const attachments = await fetchAttachments(mailbox, access, call.payload.attachments)
  return typeof attachments === 'string' ? attachments : null
}

/** All that comes before the message itself, so whatever goes wrong here, nothing was sent. */
async function getReady(mailbox: Mailbox, call: Call): Promise<{ raw: Buffer; line: Parameters<typeof submit>[0] }> {
  const access = accessFor(call)
  const { accounts, accountId, signal } = access
  try {
    const settings = settingsOf(access)
    if (accountDigest(settings) !== call.payload.account) throw new Error(ACCOUNT_CHANGED)
    const attachments = await fetchAttachments(mailbox, access, call.payload.attachments)
    if (typeof attachments === 'string') throw new Error(attachments)
    const raw = await compose(call.payload, call.key, attachments)
    const password = await accounts.secret(accountId, 'password')
    const line = await signedIn(settings, password, signal).catch((error: unknown) => {
      accounts.report(accountId, messageOf(error))
      throw error
    })
    return { raw, line }
  } catch (error) {
    throw new Refusal('service_down', `Nothing was sent. ${messageOf(error)}`)
  }
}

/** The mail has gone by now, so nothing here may throw or take long. */
async function fileCopy(mailbox: Mailbox, call: Call, messageId: string, raw: Buffer): Promise<string> {
  const access = { ...accessFor(call), signal: AbortSignal.timeout(FILING_LIMIT) }
  const file = async (): Promise<string> => {
    if (settingsOf(access).filesSentCopy || (await mailbox.findInSent(access, messageId)).length > 0)
      return 'left to the provider'
    await mailbox.appendToSent(access, Buffer.concat([Buffer.from(`${OWN_COPY}: yes\r\n`), raw]))
    return 'filed by the app'
  }
  // The mailbox may be busy with a long read, and heeds the signal only when this turn comes.
  const late = new Promise<string>((resolve) =>
    access.signal.addEventListener('abort', () => resolve('not filed in time')),
  )
  return Promise.race([file().catch((error: unknown) => `not filed: ${messageOf(error)}`), late])
}

export async function deliver(mailbox: Mailbox, call: Call): Promise<JsonObject> {
  const { payload, key } = call
  const { raw, line } = await getReady(mailbox, call)
  const submitted = await submit(line, { from: payload.from.address, to: recipientsOf(payload) }, raw)
  const messageId = messageIdFor(key, payload.from.address)
  return { ...submitted, messageId, sentCopy: await fileCopy(mailbox, call, messageId, raw) }
}

function recipientsCompared(payload: Outgoing, found: string[]): Comparison {
  const listed = (addresses: string[]): string => addresses.toSorted().join(', ')
  return { label: 'Recipients', approved: listed(recipientsOf(payload)), found: listed(found) }
}

async function providersCopy(mailbox: Mailbox, call: Call, messageId: string): Promise<ReadBack> {
  const { payload } = call
  const copy = (await mailbox.findInSent(accessFor(call), messageId)).find(
    (each) => each.from.address === payload.from.address && header(each, OWN_COPY.toLowerCase()) === undefined,
  )
  if (!copy)
    return { status: 'unknown', reason: 'Your provider has filed no copy in Sent, but it may have gone all the same.' }
  return {
    status: 'found',
    proof: 'accepted',
    record: { messageId, sentCopy: 'filed by the provider', at: copy.at },
    comparison: [
      recipientsCompared(
        payload,
        [...copy.to, ...copy.cc].map(({ address }) => address),
      ),
      { label: 'Subject', approved: payload.subject, found: copy.subject },
      { label: 'Text', approved: oneLine(payload.body), found: oneLine(copy.text) },
    ],
  }
}

/** Never `absent`: no server can be asked whether it did not send something. */
export async function readBackDelivery(mailbox: Mailbox, call: Call, reported: JsonObject | null): Promise<ReadBack> {
  if (!reported) return providersCopy(mailbox, call, messageIdFor(call.key, call.payload.from.address))
  const comparison = [recipientsCompared(call.payload, reported.accepted as string[])]
  return { status: 'found', proof: 'accepted', record: reported, comparison }
}
