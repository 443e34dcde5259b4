// Stands before a real server, as npx does, and logs what it is sent. When the tool that the plan names under
// `diesAfter` has run, the server is killed before its answer gets out.
import { spawn } from 'node:child_process'
import { createServer, request } from 'node:http'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { log, plan } from './plan.ts'

const [target = '', ...args] = process.argv.slice(3)

function isFatal(line: string) {
  const message = JSON.parse(line)
  log(message)
  return message.method === 'tools/call' && message.params.name === plan().diesAfter
}

const die = () => process.kill(process.pid, 'SIGKILL')

if (target.startsWith('http'))
  createServer((incoming, outgoing) => {
    void text(incoming).then((body) => {
      const dies = body !== '' && isFatal(body)
      request(target, { method: incoming.method, headers: incoming.headers, agent: false }, (answer) => {
        outgoing.writeHead(answer.statusCode!, answer.headers).flushHeaders()
        if (dies) void text(answer).then(die)
        else answer.pipe(outgoing)
      }).end(body)
    })
  }).listen()
else {
  const server = spawn(process.execPath, [target, ...args], { stdio: ['pipe', 'pipe', 'inherit'] })
  log({ pid: process.pid })
  log({ pid: server.pid })
  let dies = false
  createInterface(process.stdin)
    .on('line', (line) => {
      dies ||= isFatal(line)
      server.stdin.write(`${line}\n`)
    })
    .on('close', () => server.stdin.end())
  createInterface(server.stdout).on('line', (line) => (dies ? server.kill('SIGKILL') : console.log(line)))
  server.on('exit', () => process.exit(1))
}
