// WebDAV's XML replies, parsed a slice at a time.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { eachPaced, pacer } from '../../domain/pace.ts'
import { type Reply, unwanted } from './http.ts'

const SLICE = 32_768

export interface Element {
  name: string
  /** Its `name` attribute, the only one that CalDAV uses. */
  named: string | undefined
  text: string
  children: Element[]
}

export interface Resource {
  url: URL
  /** Only those that the server found. */
  properties: Map<string, Element>
}

export function descendants(element: Element | undefined, name: string): Element[] {
  return element?.children.flatMap((child) => (child.name === name ? [child] : descendants(child, name))) ?? []
}

async function treeOf(xml: string): Promise<Element> {
  const { default: sax } = await import('sax')
  const parser = sax.parser(true)
  const root: Element = { name: '', named: undefined, text: '', children: [] }
  const open = [root]
  parser.onopentag = ({ name, attributes }) => {
    const named = typeof attributes.name === 'string' ? attributes.name : undefined
    const element = { name: name.replace(/^.*:/, ''), named, text: '', children: [] }
    open.at(-1)?.children.push(element)
    open.push(element)
  }
  parser.onclosetag = () => open.pop()
  parser.ontext = parser.oncdata = (text) => {
    const element = open.at(-1)
    if (element) element.text += text
  }
  parser.onerror = (error) => {
    throw error
  }
  const pace = pacer()
  for (let at = 0; at < xml.length; at += SLICE) {
    parser.write(xml.slice(at, at + SLICE))
    await pace()
  }
  parser.close()
  return root
}

export async function resourcesIn(reply: Reply): Promise<Resource[]> {
  if (reply.status >= 300) throw unwanted(reply)
  const root = await treeOf(legacyHookDecode(reply.bytes)).catch(() => undefined)
  const [multistatus] = descendants(root, 'multistatus')
  if (reply.status !== 207 || !multistatus) throw new Error(`${reply.url.host} did not answer as a CalDAV server does.`)
  const resources: Resource[] = []
  await eachPaced(descendants(multistatus, 'response'), (response) => {
    const href = response.children.find(({ name }) => name === 'href')?.text.trim() ?? ''
    const found = descendants(response, 'propstat')
      .filter((propstat) => / 200\b/.test(propstat.children.find(({ name }) => name === 'status')?.text ?? ''))
      .flatMap((propstat) => descendants(propstat, 'prop').flatMap(({ children }) => children))
    resources.push({ url: new URL(href, reply.url), properties: new Map(found.map((each) => [each.name, each])) })
  })
  return resources
}
