// The MCP servers that tests start: the two reference servers, and one that misbehaves on request.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { lineOf } from '../../../src/main/connections/mcp/command-line.ts'
import { tempFolder } from '../folder.ts'

const packaged = (name: string) =>
  join(import.meta.dirname, `../../../node_modules/@modelcontextprotocol/${name}/dist/index.js`)

export const FILESYSTEM = packaged('server-filesystem')
export const EVERYTHING = packaged('server-everything')
export const RELAY = join(import.meta.dirname, 'relay.ts')
export const UNRULY = join(import.meta.dirname, 'unruly.ts')
export const MODERN = join(import.meta.dirname, 'modern.ts')
const LOOPBACK = join(import.meta.dirname, 'loopback.ts')

export const node = (...words: string[]) => lineOf([process.execPath, ...words])

function isAlive(pid: number) {
  try {
    process.kill(pid, 0)
    // An orphan that has ended is still listed until something collects it.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

/** A folder through which a test tells a server how to behave, and sees what it was sent. */
export function controls(plan: object = {}) {
  const folder = tempFolder()
  const log = join(folder, 'log.jsonl')
  const events = () =>
    existsSync(log)
      ? readFileSync(log, 'utf8')
          .split('\n')
          .filter(Boolean)
          .map((line) => JSON.parse(line))
      : []
  const self = {
    folder,
    events,
    plan: (next: object) => writeFileSync(join(folder, 'plan.json'), JSON.stringify(next)),
    calls: (tool: string) => events().filter(({ method, params }) => method === 'tools/call' && params.name === tool),
    pids: (): number[] => events().flatMap(({ pid }) => pid ?? []),
    running: () => self.pids().filter(isAlive),
  }
  self.plan(plan)
  onTestFinished(() => self.running().forEach((pid) => process.kill(pid, 'SIGKILL')))
  return self
}

/** Starts a program that listens, on a free loopback port whatever it asks for, and returns its origin. */
export async function listening(...words: string[]) {
  const child = spawn(process.execPath, ['--import', LOOPBACK, ...words], {
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  const [port] = await once(child, 'message')
  return `http://127.0.0.1:${port}`
}
