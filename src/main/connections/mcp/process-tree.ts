// A server is often a wrapper, such as npx, around the real one. Each leads a process group, which ends as a whole.
import { spawnSync } from 'node:child_process'
import { setTimeout as pause } from 'node:timers/promises'
import { SECOND } from '../../domain/time.ts'

const GRACE = 2 * SECOND
const LOOK_EVERY = 20
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** Windows has no process groups, and would give a detached program a console window. */
export const HAS_GROUPS = process.platform !== 'win32'

const leaders = new Set<number>()

/** Whether anything was left to get it. */
function send(leader: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-leader, signal)
  } catch {
    return false
  }
}

function kill(leader: number): void {
  if (HAS_GROUPS) send(leader, 'SIGKILL')
  else spawnSync('taskkill', ['/pid', String(leader), '/T', '/F'], { windowsHide: true })
}

function killAll(): void {
  for (const leader of leaders) kill(leader)
}

/** Ctrl+C does not reach another group. If nothing else listens, the signal was about to end the app, and still does. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return
  killAll()
  process.off(signal, onSignal)
  process.kill(process.pid, signal)
}

export function endWithTheApp(leader: number): void {
  if (leaders.size === 0) {
    process.on('exit', killAll)
    // First, so that a listener which listens once is still there to be counted.
    for (const signal of ENDING_SIGNALS) process.prependListener(signal, onSignal)
  }
  leaders.add(leader)
}

export async function endTree(leader: number, hasExited: boolean): Promise<void> {
  if (HAS_GROUPS) {
    const until = performance.now() + GRACE
    let isLeft = send(leader, 'SIGTERM')
    while (isLeft && performance.now() < until) isLeft = await pause(LOOK_EVERY).then(() => send(leader, 0))
    if (isLeft) kill(leader)
  } else if (!hasExited) kill(leader)
  leaders.delete(leader)
  if (leaders.size > 0) return
  process.off('exit', killAll)
  for (const signal of ENDING_SIGNALS) process.off(signal, onSignal)
}
