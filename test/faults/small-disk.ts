// A disk that a test can fill: a tmpfs where one may be mounted, and elsewhere a limit of zero on the size of files.
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const SIZE = 16 * 2 ** 20

export function smallDisk() {
  const root = mkdtempSync(join(tmpdir(), 'who-decides-disk-'))
  const isMounted =
    process.env.WD_FULL_DISK !== 'limit' &&
    spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${SIZE}`, 'tmpfs', root]).status === 0
  const ballast = join(root, 'ballast')
  const limit = (bytes: string) => execFileSync('prlimit', [`--pid=${disk.writer}`, `--fsize=${bytes}:`])
  const disk = {
    root,
    /** The process that the limit is put on. */
    writer: process.pid,
    uses: isMounted ? 'a real tmpfs' : 'a limit on the size of files',
    fill: () => {
      if (!isMounted) return void limit('0')
      try {
        writeFileSync(ballast, Buffer.alloc(SIZE), { flag: 'a' })
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error
      }
    },
    free: () => {
      if (isMounted) rmSync(ballast, { force: true })
      else limit('unlimited')
    },
    remove: () => {
      if (isMounted) execFileSync('umount', ['--lazy', root])
      rmSync(root, { recursive: true })
    },
  }
  return disk
}
