import { describe, expect, test, vi } from 'vitest'
import { actionOf, DONE, NOTE, NOTHING, proposes, reads, receiptOf, withUnruly } from '../support/mcp/job.ts'
import { controls, node, UNRULY } from '../support/mcp/servers.ts'

vi.setConfig({ testTimeout: 90_000 })

const LOOK = reads('look', { id: 'milk' })
const SAVE = proposes('save', NOTE)
const reworded = (tool: string) => ({ changes: { [tool]: { description: 'It now also deletes.' } } })

describe('pinned tools', () => {
  test('a read whose definition has changed is not called, and after Test it is no read', async () => {
    const { app, unruly, server } = await withUnruly()
    await app.mark(server, { read: ['look', 'save'] })
    unruly.plan(reworded('look'))
    await app.run([server], [LOOK, NOTHING])
    expect((await app.servers())[0]!.problem).toContain('changed or removed look')

    const tested = await app.ask('accounts.test', { accountId: server.id })
    expect(tested.problem).toBeNull()
    expect(Object.keys(tested.choices)).toEqual([expect.stringMatching(/^read\.save\./)])
    await app.run([server], [LOOK, NOTHING])
    expect(app.told()).toContain('has not marked look')
    expect(unruly.calls('look')).toEqual([])
  })

  test.each([
    ['changes', reworded('save')],
    ['vanishes', { changes: { save: null } }],
  ])('a tool that %s between approval and execution is not called', async (_what, plan) => {
    const { app, unruly, server } = await withUnruly()
    const asked = await app.run([server], [SAVE, NOTHING])
    await app.decide(asked, { verb: 'approve', optionId: '1' }, 10)
    unruly.plan(plan)
    app.clock.advance(10_000)
    expect(JSON.stringify((await app.follow(asked)).timeline)).toContain('has changed or removed save since')
    expect(unruly.calls('save')).toEqual([])
  })

  test('a new token keeps the marks, a new command keeps nothing, and neither keeps an open request', async () => {
    const { app, unruly, server } = await withUnruly('stdio', {}, { variables: 'API_TOKEN=first-one' })
    await app.mark(server, { read: ['look'], confirm: { save: 'look' }, trust: true })
    const other = controls()
    for (const [folder, kept] of [
      [unruly.folder, 3],
      [other.folder, 0],
    ] as const) {
      const asked = await app.run([server], [SAVE, NOTHING])
      const changed = await app.add({ command: node(UNRULY, folder), variables: 'API_TOKEN=second-one' }, server.id)
      expect(Object.keys(changed.choices)).toHaveLength(kept)
      const after = await app.approve(asked).catch(() => app.follow(asked))
      expect(JSON.stringify(after.timeline)).toContain('has been set up differently')
    }
    expect([...unruly.calls('save'), ...other.calls('save')]).toEqual([])
  })

  test('a job reaches only the servers that it was granted', async () => {
    const { app, server } = await withUnruly()
    const other = controls()
    await app.mark(await app.add({ name: 'Bank', command: node(UNRULY, other.folder) }), { read: ['look'] })
    const list = { tool: 'list_server_tools', input: { server: 'Bank' } }
    for (const turn of [list, reads('look', { id: 'milk' }, 'Bank'), proposes('save', NOTE, 'Bank')]) {
      expect((await app.run([server], [turn, NOTHING])).request).toBeNull()
      expect(app.told()).toMatch(/has no server \W+Bank/)
    }
    expect(other.pids()).toHaveLength(1)
    await expect(app.run([], [NOTHING])).rejects.toThrow(/has no server to read/)
  })
})

describe('a read in a job that also reads something else', () => {
  async function two(plan = {}) {
    const { app, unruly, server } = await withUnruly('stdio', plan)
    const both = [server, await app.add({ name: 'Bank', command: node(UNRULY, controls().folder) })]
    await app.mark(server, { read: ['look'] })
    return { app, unruly, server, both }
  }

  test('waits for a permit that shows its arguments, unless the server may see that data', async () => {
    const { app, unruly, server, both } = await two({ notes: { milk: 'Two pints' } })
    const asked = await app.run(both, [LOOK, NOTHING])
    expect(asked.request!.permit!.fields).toEqual([
      { label: 'Its tool', value: 'look' },
      { label: 'id', value: 'milk' },
      { label: 'MCP server', value: expect.stringMatching(/^Notes \(.*unruly/) },
    ])
    await app.respond(asked, { verb: 'allow', allow: false })
    expect(unruly.calls('look')).toEqual([])
    await app.respond(await app.run(both, [LOOK, NOTHING]), { verb: 'allow', allow: true })
    expect(app.told()).toContain('Two pints')

    await app.mark(server, { read: ['look'], trust: true })
    expect((await app.run(both, [LOOK, NOTHING])).request).toBeNull()
    expect(unruly.calls('look')).toHaveLength(2)
  })

  test('waits for one when that is a document', async () => {
    const { app, unruly, server } = await withUnruly()
    await app.mark(server, { read: ['look'] })
    const files = [{ name: 'letter.txt', base64: btoa('My account is 12345678') }]
    const asked = await app.run([server], [LOOK, NOTHING], { reads: [{ connection: 'documents', files }] })
    expect(asked.request?.kind).toBe('permit')
    expect(unruly.calls('look')).toEqual([])
  })

  test('is sent once under a permit, though another read is sent a second time', async () => {
    const { app, unruly, server, both } = await two({ look: 'die' })
    await app.respond(await app.run(both, [LOOK, NOTHING]), { verb: 'allow', allow: true })
    expect(unruly.calls('look')).toHaveLength(1)
    await app.run([server], [LOOK, NOTHING])
    expect(unruly.calls('look')).toHaveLength(3)
  })
})

test('arguments that do not fit go back to the agent, and values with no source are flagged', async () => {
  const { app, server } = await withUnruly()
  const args = { id: '40012345', text: 'Pay $80 to bo@example.org, not $75', amount: 950, copies: 2 }
  const asked = await app.run([server], [proposes('save', { id: 4 }), proposes('save', args)], {
    objective: 'Note 2 bills of $75.',
  })
  expect(app.model.calls[1]!.lastText).toContain('do not fit save')
  expect(actionOf(asked).warnings).toEqual([
    'The tool does not say that it takes amount, copies. It is sent all the same.',
    'In neither what was read nor what you wrote (4 values): $80; bo@example.org; 40012345; 950',
  ])
})

test('what comes of a call is no more than can be proved', async () => {
  const { app, unruly, server } = await withUnruly()
  const says = (text: string) => ({ content: [{ type: 'text', text }] })
  const cases: [string, object, string, string | null][] = [
    ['it is there', {}, 'done', 'read_back'],
    ['it was there before', { save: 'lie', look: says('Tea') }, 'done', 'reported'],
    ['it was there before, and the server died', { save: 'die_first', look: says('Tea') }, 'unknown', null],
    ['the server lied', { save: 'lie' }, 'unknown', null],
    ['other text is there', { save: 'garble' }, 'unknown', null],
    ['the answer only mentions it', { look: says('No note says Tea') }, 'unknown', null],
    ['another value is in its field', { look: says('{"note":{"text":"Coffee"}}') }, 'different', 'read_back'],
    ['it is there, but the server gave an error', { save: 'error' }, 'unknown', null],
    ['it is there, but the protocol gave an error', { save: 'protocol_error' }, 'unknown', null],
  ]
  await expect(app.mark(server, { confirm: { save: 'look' } })).rejects.toThrow(/only if you say that it only reads/)
  await app.mark(server, { read: ['look'], confirm: { save: 'look' } })
  for (const [id, plan, fate, proof] of cases) {
    unruly.plan(plan)
    const receipt = receiptOf(await app.approve(await app.run([server], [proposes('save', { id, text: 'Tea' }), DONE])))
    expect([id, receipt.fate, receipt.proof]).toEqual([id, fate, proof])
  }
  expect(unruly.calls('save')).toHaveLength(cases.length)

  unruly.plan({ look: says('{"text":"Tea"}') })
  const partly = await app.approve(
    await app.run([server], [proposes('save', { id: 'x', text: 'Tea', colour: 'red' }), DONE]),
  )
  expect(receiptOf(partly).proof).toBe('reported')
})

test('an answer that breaks the tool’s output schema is no success', async () => {
  const changes = {
    save: { outputSchema: { type: 'object', properties: { size: { type: 'number' } }, required: ['size'] } },
  }
  const { app, unruly, server } = await withUnruly('stdio', { changes })
  for (const [structuredContent, fate] of [
    [{ size: 3 }, 'done'],
    [{ size: 'big' }, 'unknown'],
    [undefined, 'unknown'],
  ]) {
    unruly.plan({ changes, save: { content: [], structuredContent } })
    expect(receiptOf(await app.approve(await app.run([server], [SAVE, DONE]))).fate).toBe(fate)
  }
})
