import { posix, win32 } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { safeFileName, safeFolderName } from '../../src/main/connections/documents/file-names.ts'
import { anyText, check, jumble, orRefused, REFUSED } from './property.ts'

const names = fc.oneof(
  anyText,
  jumble([
    'a',
    '.',
    '..',
    '/',
    '\\',
    ' ',
    'C:',
    'CON',
    'nul',
    '.pdf',
    '.exe',
    '.app',
    '\u202E',
    '\u200B',
    '\0',
    '\n',
    'e\u0301',
    '長'.repeat(40),
  ]),
)

function expectHarmless(name: string) {
  for (const path of [posix, win32])
    expect(path.parse(path.join(path.sep, 'in', name))).toMatchObject({ dir: `${path.sep}in`, base: name })
  expect(name).not.toMatch(/^[. ]|[. ]$|[\p{Cc}\p{Cf}<>:"|?*]|^(con|nul) *(\.|$)/iu)
  expect(name.isWellFormed() && Buffer.byteLength(name) <= 255).toBe(true)
}

describe('a name from outside', () => {
  it('is refused, or is one visible file in the folder, of the kind that it was', () =>
    check(
      fc.property(names, (given) => {
        const name = orRefused(() => safeFileName(given, 'bill.PDF'))
        if (name === REFUSED) return
        expectHarmless(name)
        expect(posix.extname(name)).toBe('.pdf')
      }),
      2000,
    ))

  it('is refused, or is one folder, whose name stays as it is when it is given again', () =>
    check(
      fc.property(names, (given) => {
        const name = orRefused(() => safeFolderName(given))
        if (name === REFUSED) return
        expectHarmless(name)
        expect(safeFolderName(name)).toBe(name)
      }),
      2000,
    ))
})
