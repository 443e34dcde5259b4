import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { lineOf, wordsOf } from '../../src/main/connections/mcp/command-line.ts'
import { serversInFile } from '../../src/main/connections/mcp/import-file.ts'
import { anyText, check, jumble, orRefused, REFUSED } from './property.ts'

const word = jumble([
  'a',
  ' ',
  '"',
  "'",
  '\\',
  '/',
  'C:',
  '=',
  '|',
  '&&',
  '>',
  '“',
  '”',
  '\n',
  '\t',
  '--dir',
  '.',
  '$HOME',
])
const server = fc.record({
  command: fc.constantFrom('npx', '/opt/my tools/run'),
  args: fc.array(word, { maxLength: 4 }),
})
const imported = (text: string) => serversInFile(Buffer.from(text), [])

describe('a command', () => {
  it('that is shown as one line is run as the same words', () =>
    check(
      fc.property(fc.array(fc.oneof(word, anyText), { maxLength: 4 }), (words) => {
        expect(wordsOf(lineOf(words))).toEqual(words)
      }),
      3000,
    ))
})

describe('a list of servers', () => {
  it('keeps each program and its arguments, whichever editor wrote the file', () =>
    check(
      fc.property(
        fc.dictionary(fc.constantFrom('files', 'notes', '__proto__', 'mcp'), server, { minKeys: 1 }),
        fc.constantFrom(
          (list) => `{"mcpServers": ${list}}`,
          (list) => `\uFEFF{\r\n// Mine\r\n"servers": ${list},\r\n}`,
          (list) => `{"editor.fontSize": 14, "mcp": {"servers": ${list}}}`,
          (list) => `"mcpServers": ${list}`,
        ),
        (servers, file) => {
          const read = imported(file(JSON.stringify(servers))).map((each) => [each.label, wordsOf(each.values.command)])
          expect(read).toEqual(Object.entries(servers).map(([name, { command, args }]) => [name, [command, ...args]]))
        },
      ),
    ))

  it('says what is wrong with a faulty server in its own words, and still takes the others', () =>
    check(
      fc.property(
        fc.dictionary(
          fc.constantFrom('command', 'args', 'env', 'url', 'headers', 'cwd', 'type'),
          fc.jsonValue({ maxDepth: 2 }),
        ),
        (odd) => {
          const [first, second] = imported(JSON.stringify({ mcpServers: { odd, good: { command: 'npx' } } }))
          expect(second).toMatchObject({ label: 'good', values: { command: 'npx' } })
          if ('problem' in first) expect(first.problem).toMatch(/^(Its?|A quotation mark|No shell) /)
        },
      ),
      1000,
    ))

  it('that was cut short is refused', () =>
    check(
      fc.property(server, fc.noBias(fc.nat()), (files, length) => {
        const text = JSON.stringify({ mcpServers: { files } })
        expect(orRefused(() => imported(text.slice(0, length % text.length)))).toBe(REFUSED)
      }),
    ))
})
