// Granting a folder.
import { realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, isAbsolute } from 'node:path'
import type { Setup } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { oneLine } from '../../domain/text.ts'
import { type Disk, entryAt } from './disk.ts'

async function realFolder(disk: Disk, typed = ''): Promise<{ path: string; inode: string }> {
  // Windows puts quotation marks around a path that is copied.
  const given = typed
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^~(?=$|[/\\])/, () => homedir())
  const refusal = (why: string): Refusal => new Refusal('invalid_input', `“${oneLine(given)}” ${why}`)
  if (!isAbsolute(given)) throw refusal('is not the full path of a folder.')
  const path = await realpath(given).catch(() => null)
  const entry = path === null ? null : await entryAt(path)
  if (path === null || !entry) throw refusal('is not there, or is closed to Who Decides.')
  if (!entry.isDirectory()) throw refusal('is a file. Choose a folder, or drop the file on a job.')
  if (path === dirname(path)) throw refusal('is a whole drive. Choose a folder on it.')
  if (/[\p{Cc}\p{Bidi_Control}]/u.test(path)) throw refusal('has invisible characters in its name. Rename it.')
  if (await disk.isInDataFolder(path)) throw refusal('holds the data of Who Decides, which no job may read.')
  return { path, inode: String(entry.ino) }
}

export function folderSetup(disk: Disk): Setup {
  return {
    noun: 'folder',
    saveLabel: 'Grant this folder',
    oneAccountPerJob: false,
    onlyWhenChosen: true,
    importsFrom: null,
    presets: [
      {
        label: 'Folder',
        note: 'A job gets it only if you tick it. Nothing in it is ever changed or removed.',
        fields: [{ name: 'path', label: 'Folder', type: 'folder' }],
        values: {},
      },
    ],

    consent: async (values) =>
      `Grant this folder, and the folders in it?\n\n${(await realFolder(disk, values.path)).path}\n\n` +
      'A job that you give it to can read its files, and what it reads is sent to your model. ' +
      'It can add a file only with your approval.',

    async check(values) {
      const settings = await realFolder(disk, values.path)
      return { label: settings.path, settings }
    },
  }
}
