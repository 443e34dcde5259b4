// The one page that the app shows, and the protocol that it comes from.
/// <reference types="electron-vite/node" />
import { protocol, session } from 'electron'
import type { AppEvent } from '../../../schemas/api.ts'
import type { CommandId } from '../../../schemas/commands.ts'
import { rendererFiles } from '../api/renderer-files.ts'
import { RENDERER_FOLDER } from './bundle.ts'

/** A job and one of its requests, or with no job the inbox. */
export type Place = Omit<Extract<AppEvent, { type: 'show' }>, 'type'>

const SCHEME = 'who-decides'

/** Settled when the app is built, so no environment variable can point a built app at another page. */
export const DEV_SERVER = import.meta.env.DEV ? process.env.ELECTRON_RENDERER_URL : undefined

export const PAGE_ORIGIN = DEV_SERVER ?? `${SCHEME}://app`

export function pageUrl(place?: Place): string {
  if (!place?.jobId) return `${PAGE_ORIGIN}/`
  return `${PAGE_ORIGIN}/#/jobs/${place.jobId}${place.requestId ? `?request=${place.requestId}` : ''}`
}

const ROUTES: Partial<Record<CommandId, string>> = {
  newJob: '#/new',
  practice: '#/practice',
  settings: '#/settings',
  history: '#/history',
  routines: '#/routines',
  timeSaved: '#/time-saved',
}

/** Where a command leads when there is no page yet to hear it. */
export function commandUrl(id: CommandId): string {
  return pageUrl() + (ROUTES[id] ?? '')
}

export function belongsToPage(url: string): boolean {
  // The dev server sends its updates over a WebSocket.
  return (DEV_SERVER ? url.replace(/^ws:/, 'http:') : url).startsWith(`${PAGE_ORIGIN}/`)
}

/** Call before Electron is ready. Unlike `file:`, a standard scheme gives the page an origin of its own. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }])
}

export async function servePage(): Promise<void> {
  if (!DEV_SERVER) protocol.handle(SCHEME, await rendererFiles(RENDERER_FOLDER))
}

/** Resolves once a page has been handed its script. Until then it needs this process at every step. */
export function scriptServed(): Promise<void> {
  const { webRequest } = session.defaultSession
  return new Promise((resolve) =>
    webRequest.onCompleted(({ resourceType }) => {
      if (resourceType !== 'script') return
      webRequest.onCompleted(null)
      resolve()
    }),
  )
}
