import { expect, it } from 'vitest'
import { stopTools } from '../../src/main/agent/stop-tools.ts'
import { builtInConnections } from '../../src/main/connections/registry.ts'

it('has no pattern in any tool schema that would make llama.cpp refuse the whole request', () => {
  const connections = builtInConnections('unused', {})
  const kinds = connections.flatMap(({ actions }) => actions)
  const tools = [
    ...connections.flatMap(({ reads }) => reads),
    ...[kinds, ...kinds.map((kind) => [kind])].flatMap((offered) => stopTools(offered, true)),
  ]
  const patterns = []
  JSON.stringify(
    tools.map(({ input }) => input),
    (name, value) => (name === 'pattern' && patterns.push(value), value),
  )
  expect(tools.length).toBeGreaterThan(20)
  expect(patterns.filter((pattern) => !/^\^.*\$$/.test(pattern) || /\\[dsw]/i.test(pattern))).toEqual([])
})
