import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { sha256 } from '../../../src/main/domain/digest.ts'

// Its own dependencies include torch, which neither its schema nor its routes need.
const PACKAGE = 'strands-decider==0.2.0'
const NEEDS = ['pydantic==2.14.4', 'fastapi==0.170.9', 'uvicorn==0.58.0']

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'who-decides-tests')
const SCRIPT = join(import.meta.dirname, 'package.py')

/** Installs the real package once for each machine, and returns the Python that has it. */
export function installPackage() {
  const { error, stdout: version } = spawnSync('python3', ['--version'], { encoding: 'utf8' })
  if (error) throw new Error('python3 is missing. These tests need Python 3.10 or later, with its venv module.')
  const venv = join(CACHE, `decider-${sha256([version, PACKAGE, ...NEEDS].join()).slice(0, 12)}`)
  if (!existsSync(venv)) {
    mkdirSync(CACHE, { recursive: true })
    // Made aside and then moved, so that no other run finds half of one.
    const draft = mkdtempSync(`${venv}-`)
    try {
      execFileSync('python3', ['-m', 'venv', draft])
      for (const what of [['--no-deps', PACKAGE], NEEDS])
        execFileSync(join(draft, 'bin/python'), ['-m', 'pip', 'install', '--quiet', ...what], { stdio: 'pipe' })
      renameSync(draft, venv)
    } catch (failure) {
      if (!existsSync(venv)) throw failure
    } finally {
      rmSync(draft, { recursive: true, force: true })
    }
  }
  return join(venv, 'bin/python')
}

/** The values as one of the package's models reads them, without the fields that it does not know. */
export function readByPackage(python: string, model: 'SystemOneRequest' | 'SystemOneResponse', values: unknown[]) {
  const input = JSON.stringify(values)
  return JSON.parse(execFileSync(python, [SCRIPT, 'validate', model], { input, encoding: 'utf8', stdio: 'pipe' }))
}

/** The address of the package's own HTTP app, with a stub for its model, until the test ends. */
export async function servePackage(python: string) {
  const child = spawn(python, [SCRIPT, 'serve'], { stdio: ['ignore', 'pipe', 'inherit'] })
  onTestFinished(() => void child.kill())
  const [port] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit').then(() => [])])
  if (!port) throw new Error("The package's server did not start.")
  return `http://127.0.0.1:${Number(String(port))}`
}
