// A real Dovecot, as a child process that lives in a temporary folder.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import fs from 'node:fs'
import net from 'node:net'
import { userInfo } from 'node:os'
import { delimiter, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

export interface Filing {
  folder?: string
  /** When it arrived, in milliseconds. */
  at?: number
  seen?: boolean
}

function program(name: string, packages: string): string {
  const places = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', '/usr/local/sbin']
  const found = places.map((place) => join(place, name)).find((path) => fs.existsSync(path))
  if (!found) throw new Error(`These tests need the program ${name}. Install it: apt-get install ${packages}`)
  return found
}

/** All are held until all are chosen, so that none is given twice. */
async function freePorts(amount: number) {
  const held = Array.from({ length: amount }, () => net.createServer().listen(0, '127.0.0.1'))
  await Promise.all(held.map((server) => once(server, 'listening')))
  const ports = held.map((server) => (server.address() as net.AddressInfo).port)
  await Promise.all(held.map((server) => once(server.close(), 'close')))
  return ports
}

function isFree(port: number) {
  return new Promise<boolean>((resolve) => {
    const server = net.createServer().once('error', () => resolve(false))
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)))
  })
}

function greets(port: number) {
  return new Promise<boolean>((resolve) => {
    const socket = net.connect(port, '127.0.0.1')
    socket.once('data', () => (socket.destroy(), resolve(true)))
    socket.on('error', () => resolve(false)).on('close', () => resolve(false))
  })
}

export async function dovecotIn(root: string, passwords: Map<string, string>, extraConfig = '') {
  const binary = program('dovecot', 'dovecot-core dovecot-imapd dovecot-lmtpd')
  const user = userInfo().uid === 0 ? 'nobody' : userInfo().username
  const id = (flag: string) => execFileSync('id', [flag, user], { encoding: 'utf8' }).trim()
  const [uid, gid] = [Number(id('-u')), Number(id('-g'))]
  const [tls, starttls, lmtp] = (await freePorts(3)) as [number, number, number]
  const listener = (name: string, port: number) => `inet_listener ${name} {\nport = ${port}\n}`
  const special = (name: string) => `mailbox ${name} {\nauto = create\nspecial_use = \\${name}\n}`
  fs.writeFileSync(
    join(root, 'dovecot.conf'),
    `protocols = imap lmtp
listen = 127.0.0.1
base_dir = ${root}/run
state_dir = ${root}/state
log_path = ${root}/dovecot.log
default_login_user = ${user}
default_internal_user = ${user}
default_internal_group = ${id('-gn')}
first_valid_uid = 1
ssl = required
ssl_cert = <${root}/cert.pem
ssl_key = <${root}/key.pem
auth_failure_delay = 0
auth_verbose = yes
mail_location = maildir:~/Maildir
mail_fsync = never
mail_max_userip_connections = 100
postmaster_address = postmaster@localhost
passdb {\ndriver = passwd-file\nargs = ${root}/passwords\n}
userdb {\ndriver = static\nargs = uid=${uid} gid=${gid} home=${root}/home/%u\n}
service anvil {\nchroot =\nunix_listener anvil-auth-penalty {\nmode = 0\n}\n}
service imap-login {\nchroot =\n${listener('imap', starttls)}\n${listener('imaps', tls)}\n}
service lmtp {\n${listener('lmtp', lmtp)}\n}
namespace inbox {\ninbox = yes\n${['Sent', 'Drafts', 'Junk', 'Trash', 'Archive'].map(special).join('\n')}\n}
${extraConfig}
`,
  )
  for (const name of ['.', ...fs.readdirSync(root)]) fs.chownSync(join(root, name), uid, gid)

  let child: ChildProcess | null = null
  // Its sessions outlive the master process, so the whole group goes.
  const kill = () => {
    if (child?.pid && child.exitCode === null) process.kill(-child.pid, 'SIGKILL')
  }
  const log = () => fs.readFileSync(join(root, 'dovecot.log'), { encoding: 'utf8', flag: 'a+' })

  function ownFolder(path: string) {
    if (fs.existsSync(path)) return
    ownFolder(join(path, '..'))
    fs.mkdirSync(path)
    fs.chownSync(path, uid, gid)
  }

  return {
    ports: { tls, starttls, lmtp },
    log,
    isRunning: () => child !== null,

    async start() {
      if (child) return
      fs.writeFileSync(
        join(root, 'passwords'),
        [...passwords].map(([name, word]) => `${name}:{PLAIN}${word}\n`).join(''),
      )
      fs.rmSync(join(root, 'run'), { recursive: true, force: true })
      // Sessions that were killed with the last master may hold its ports for a moment longer.
      const patience = Date.now() + 20_000
      for (const port of [tls, starttls, lmtp]) while (!(await isFree(port)) && Date.now() < patience) await sleep(25)
      const env = { DOVECOT_HOSTNAME: 'localhost', TZ: 'UTC' }
      const started = spawn(binary, ['-F', '-c', join(root, 'dovecot.conf')], { uid, gid, env, detached: true })
      child = started
      process.once('exit', kill)
      let said = ''
      started.stderr.on('data', (chunk) => (said += chunk))
      for (const deadline = Date.now() + 20_000; !(await greets(starttls)); await sleep(25))
        if (started.exitCode !== null || Date.now() > deadline)
          throw new Error(`Dovecot did not start: ${said}${log()}`)
    },

    async stop() {
      if (!child) return
      const ended = child.exitCode === null && once(child, 'exit')
      kill()
      child = null
      process.off('exit', kill)
      await ended
    },

    /** Straight into the Maildir, as a server-side rule would file it. It works while Dovecot is stopped. */
    file(address: string, raw: string | Uint8Array, { folder = 'INBOX', at, seen }: Filing = {}) {
      const maildir = join(root, 'home', address, 'Maildir')
      const place = folder === 'INBOX' ? maildir : join(maildir, `.${folder}`)
      for (const part of ['tmp', 'new', 'cur']) ownFolder(join(place, part))
      const name = `${Math.floor(Date.now() / 1000)}.M${process.hrtime.bigint() / 1000n}P${randomUUID().slice(0, 8)}`
      const draft = join(place, 'tmp', name)
      fs.writeFileSync(draft, raw)
      fs.chownSync(draft, uid, gid)
      if (at !== undefined) fs.utimesSync(draft, at / 1000, at / 1000)
      fs.renameSync(draft, seen ? join(place, 'cur', `${name}:2,S`) : join(place, 'new', name))
    },
  }
}
