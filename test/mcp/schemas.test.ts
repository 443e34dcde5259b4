import { expect, test } from 'vitest'
import { mismatch } from '../../src/main/connections/mcp/schemas.ts'

const taking = (a: object, rest = {}) => ({ type: 'object', properties: { a }, ...rest })
const TEXT = { type: 'string' }

test.each([
  ...[
    'http://json-schema.org/schema#',
    'http://json-schema.org/draft-04/schema#',
    'http://json-schema.org/draft-07/schema#',
    'https://json-schema.org/draft/2020-12/schema',
  ].map(($schema) => [taking(TEXT, { $schema }), 'x', 1]),
  [taking({ $ref: '#/$defs/A' }, { $defs: { A: TEXT } }), 'x', 1],
  [taking({ $ref: '#/definitions/A' }, { definitions: { A: TEXT } }), 'x', 1],
  [taking({ items: [TEXT] }), ['x'], [1]],
  [taking({ prefixItems: [TEXT], items: false }), ['x'], [1]],
  [taking({ pattern: String.raw`^[\w-.]+\:$` }), 'a.b:', 'a b'],
  [taking({ pattern: String.raw`^\p{L}$` }), 'é', '1'],
  [taking({ multipleOf: 0.01 }), 19.99, 19.995],
  [taking({ type: 'integer', format: 'uint32' }), 1, 'x'],
  [taking({ format: 'email' }), 'me@example.org', 'me'],
])('%j takes %j and not %j', async (schema, good, bad) => {
  expect(await mismatch(schema as never, { a: good }, 'arguments')).toBeNull()
  expect(await mismatch(schema as never, { a: bad }, 'arguments')).toMatch(/^\/a/)
})

test.each([{ $ref: '#/components/schemas/A' }, { pattern: '(?i)^x$' }, { nullable: true }, { required: true }])(
  'a schema with %j, which can’t be read, leaves the checking to the server',
  async (a) => {
    expect(await mismatch(taking(a), { a: 'x' }, 'arguments')).toBeNull()
  },
)

test('an answer with a date-time that has no zone is still a success', async () => {
  expect(await mismatch(taking({ format: 'date-time' }), { a: '2027-01-01T10:00:00' }, 'answer')).toBeNull()
})

test('the agent is told which argument is unknown, and which values are allowed', async () => {
  const schema = taking({ enum: ['on', 'off'] }, { additionalProperties: false })
  expect(await mismatch(schema, { a: 'yes', b: 1 }, 'arguments')).toMatch(/"b".*\["on","off"\]/)
})
