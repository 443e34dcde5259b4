// Serves a stdio server over https, as a gateway does. When the server dies, so does the request that waits for it.
import { type ChildProcess, spawn } from 'node:child_process'
import type { ServerResponse } from 'node:http'
import { createServer } from 'node:https'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import tls from 'node:tls'
import { onTestFinished } from 'vitest'
import { certificateFor } from '../certificate.ts'
import { listen } from '../model/server.ts'

export async function overHttps(words: string[], { trusted = true, host = '127.0.0.1' } = {}) {
  const identity = certificateFor(host)
  if (trusted) tls.setDefaultCACertificates([...tls.getCACertificates('default'), identity.cert.toString()])
  const waiting = new Map<unknown, ServerResponse>()
  let child: ChildProcess | null = null

  function start() {
    const started = spawn(process.execPath, words, { stdio: ['pipe', 'pipe', 'ignore'] })
    createInterface(started.stdout).on('line', (line) => {
      const { id } = JSON.parse(line)
      waiting.get(id)?.writeHead(200, { 'content-type': 'application/json' }).end(line)
      waiting.delete(id)
    })
    return started.on('exit', () => {
      child = null
      for (const response of waiting.values()) response.destroy()
      waiting.clear()
    })
  }

  const { origin, close } = await listen(
    createServer(identity, (request, response) => {
      void text(request).then((body) => {
        const { id } = JSON.parse(body)
        if (id === undefined) response.writeHead(202).end()
        else waiting.set(id, response)
        child ??= start()
        child.stdin!.write(`${body}\n`)
      })
    }),
  )
  onTestFinished(async () => {
    child?.kill('SIGKILL')
    await close()
  })
  return `${origin.replace('http', 'https')}/mcp`
}
