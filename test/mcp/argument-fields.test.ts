import { expect, test } from 'vitest'
import { argumentFields, labelled } from '../../src/main/connections/mcp/argument-fields.ts'

const drawn = (args: Record<string, unknown>, schema = {}) =>
  argumentFields(args, labelled(args, schema).labels).map(({ label, value }) => [label, value])

test('every value is drawn, under its title and the name that is sent', () => {
  const schema = {
    properties: {
      to: { title: 'Recipients', items: { anyOf: [{ $ref: '#/$defs/who' }, { type: 'null' }] } },
      dry_run: { title: 'Dry Run' },
    },
    $defs: { who: { $ref: '#/$defs/who', properties: { mail: { title: 'Address' } } } },
  }
  const args = { to: [{ mail: 'a@example.org', bcc: true }, null], dry_run: 'false', a: '', b: [], c: {}, d: 0 }
  expect(drawn(args, schema)).toEqual([
    ['Recipients (to) › 1 › Address (mail)', 'a@example.org'],
    ['Recipients (to) › 1 › bcc', 'true'],
    ['Recipients (to) › 2', '⟨null⟩'],
    ['dry_run', 'false ⟨as text⟩'],
    ['a', '⟨empty text⟩'],
    ['b', '⟨empty list⟩'],
    ['c', '⟨empty object⟩'],
    ['d', '0'],
  ])
  expect(labelled(args, schema).warnings).toEqual([
    expect.stringContaining('takes Recipients (to) › 1 › bcc, a, b, c, d.'),
  ])
})

test('nothing in a name or a value is invisible, or passes for the app’s own words', () => {
  const args = { 'MCP server': ' pay\u202Ex\u{E0041}\r\n', 'a\u200B': '⟨null⟩', blank: ' ' }
  expect(drawn(args)).toEqual([
    ['"MCP server"', '⟨space⟩pay⟨U+202E⟩x⟨U+E0041⟩⟨U+000D⟩⟨line break⟩'],
    ['"a⟨U+200B⟩"', '⟨U+27E8⟩null⟩'],
    ['blank', '⟨space⟩'],
  ])
  expect(labelled(args, {}).warnings[1]).toMatch(/can’t be seen/)
})

test('long text is shown whole', () => {
  const text = `${'Ünïcode 😀 line\n'.repeat(5000)}end`
  expect(
    drawn({ text })
      .map(([, value]) => value)
      .join(''),
  ).toBe(text)
})

test.each([
  [{ list: Array.from({ length: 191 }, () => 1) }, /more than 190 values/],
  [{ text: 'x'.repeat(100_001) }, /more than 100,000 characters/],
  [{ deep: JSON.parse(`${'['.repeat(13)}${']'.repeat(13)}`) }, /nested more than 12/],
  [{ ['n'.repeat(91)]: 1 }, /longer than 90/],
  [{ id: 2 ** 60 }, /too large/],
])('what can’t be shown whole is refused (%#)', (args, reason) => {
  expect(() => labelled(args, {})).toThrow(reason)
})
