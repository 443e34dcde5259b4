import type { Connection, Finding, Read, ReadContext } from '../../domain/connection.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { inBackground } from '../background/index.ts'
import { type Network, publicUrl, systemNetwork } from '../public-web.ts'
import { addressFrom, LONGEST_ADDRESS, meantAmong, siteOf } from './address.ts'
import { download, TIME_LIMIT } from './download.ts'
import { forbids, type Leave, leaveFor, sitesOf } from './leave.ts'
import { findingOf, openingsIn, type Page, pagesIn } from './pages.ts'

const MOST_PAGES = 30

type Input = { url: string; part?: number }

function wantedBy({ url }: Input): URL {
  const wanted = addressFrom(url.replace(/^<(.*)>$/, '$1'))
  if (wanted) return wanted
  throw new Refusal('invalid_input', `“${clip(oneLine(url), 200)}” is not a plain web address.`)
}

/** What could never be opened goes back to the agent, and the person is not asked about it. */
async function checkedLeave(input: Input, context: ReadContext): Promise<Leave> {
  if (openingsIn(context.evidence).length >= MOST_PAGES)
    throw new Refusal('outside_authority', `A job may open ${MOST_PAGES} pages. Go on with what you have read.`)
  const leave = await leaveFor(wantedBy(input), context)
  await publicUrl(leave.url.href).catch((error: unknown) => {
    throw new Refusal('outside_authority', messageOf(error))
  })
  return leave
}

function keptPage(input: Input, { evidence }: ReadContext): Page {
  const wanted = wantedBy(input)
  const page = pagesIn(evidence).find(({ route }) =>
    meantAmong(
      route.map((each) => new URL(each)),
      wanted,
    ),
  )
  if (page) return page
  throw new Refusal('invalid_input', 'Read part 1 of that page first.')
}

/** One site that fails does not stop the job, and that it was asked stays on the record. */
function failed({ href, host }: URL, error: unknown): Finding {
  const problem = clip(oneLine(messageOf(error)), 400)
  const summary = `Could not read a page at ${host}. ${problem}`
  return {
    source: clip(href, 500),
    summary,
    passages: [],
    warnings: [summary],
    shown: { url: href, could_not_read: problem },
  }
}

function readPage(network: Network, timeLimit: number): Read<Input> {
  async function open({ url: first, isPersonal }: Leave, { packet, signal }: ReadContext): Promise<Page> {
    // If the first address is forbidden too, the person has just allowed it.
    const mayFollow = async (next: URL): Promise<boolean> => !(await forbids(packet, next)) || forbids(packet, first)
    const { url, route, headers, body } = await download(first, network, signal, timeLimit, mayFollow)
    const sent = { url: url.href, type: headers['content-type'], compression: headers['content-encoding'], body }
    const content = await inBackground('web', 'contentOf', [sent], signal)
    if (siteOf(url) !== siteOf(first))
      content.notes.push(`It was reached by a redirect from another site, ${first.host}.`)
    return { ...content, route: route.map(({ href }) => href), isPersonal }
  }

  return {
    name: 'read_page',
    description:
      'Read a web page or PDF. There is no search. Copy an address from the job or a page: any other waits for the person’s leave.',
    input: {
      type: 'object',
      properties: { url: { type: 'string', maxLength: LONGEST_ADDRESS }, part: { type: 'integer', minimum: 1 } },
      required: ['url'],
    },
    granted: (grant) =>
      `Sites: ${
        sitesOf(grant)
          .map(({ href }) => href)
          .join(' ') || 'none listed'
      }`,
    permit: async (input, context) => ((input.part ?? 1) > 1 ? null : (await checkedLeave(input, context)).permit),
    async run(input, context) {
      const { part = 1 } = input
      if (part > 1) return findingOf(keptPage(input, context), part)
      const leave = await checkedLeave(input, context)
      try {
        return findingOf(await open(leave, context), 1)
      } catch (error) {
        context.signal.throwIfAborted()
        return failed(leave.url, error)
      }
    },
  }
}

/** Public pages, as text. It has no account, sends no cookie and can propose nothing. */
export function web(network: Network = systemNetwork, timeLimit = TIME_LIMIT): Connection {
  return {
    name: 'web',
    label: 'Web',
    readsLabel: 'web pages',
    practice: false,
    personal: false,
    file: null,
    scope: [
      {
        name: 'sites',
        label: 'Sites whose links it may follow',
        type: 'list',
        optional: true,
        hint: 'One a line, like example.org. It also opens the addresses that you wrote in the job, and asks about any other.',
      },
    ],
    reads: [readPage(network, timeLimit)],
    actions: [],
    checkPacket({ reads }) {
      for (const grant of reads) if (grant.connection === 'web') sitesOf(grant)
    },
  }
}
