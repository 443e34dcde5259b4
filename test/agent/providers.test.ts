import { setTimeout as sleep } from 'node:timers/promises'
import { Message, TextBlock, ToolResultBlock, ToolUseBlock } from '@strands-agents/sdk'
import { describe, expect, test } from 'vitest'
import { openProvider } from '../../src/main/agent/providers/index.ts'
import { fullReply, WIRES } from '../support/model/server.ts'
import { answering, PROVIDERS, scripted, trial } from '../support/provider-trial.ts'

const north = { garage: 'Nørrebro Motors 🚗, by the old bridge' }
const south = { garage: 'South Street Garage' }

describe.each(PROVIDERS)('%s', (provider) => {
  const slowReply = WIRES[provider].reply(fullReply({ text: 'word '.repeat(40) }), {})

  test('a tool call goes round, with its usage, and leaves no connection open', async () => {
    const { server, access } = await scripted(provider, [
      { tool: 'look_up', input: north },
      { text: 'Tuesday.', usage: { inputTokens: 7, outputTokens: 3 } },
    ])
    const { result, inputs } = await trial(access)
    expect(result?.toString()).toBe('Tuesday.')
    expect(result?.lastMessage.metadata?.usage).toMatchObject({ inputTokens: 7, outputTokens: 3 })
    expect(inputs).toEqual([north])
    expect(server.calls).toMatchObject([
      { index: 0, system: 'Be brief.', tools: [{ name: 'look_up' }], toolChoice: null, lastText: 'Find a garage.' },
      { toolResults: [{ name: 'look_up', text: 'Open on Tuesday.', isError: false }], lastText: 'Open on Tuesday.' },
    ])
    await expect.poll(() => server.openConnections()).toBe(0)
  })

  test('text and several tool calls in one turn come through whole', async () => {
    const tools = [north, {}, south].map((input) => ({ tool: 'look_up', input }))
    const { server, access } = await scripted(provider, [{ text: 'I will ask all of them.', tools }, { text: 'Done.' }])
    expect((await trial(access)).inputs).toEqual([north, {}, south])
    expect(server.calls[1]).toMatchObject({
      messages: [{ role: 'user' }, { role: 'assistant', text: 'I will ask all of them.' }, { role: 'user' }],
      toolResults: [{ isError: false }, { isError: true }, { isError: false }],
    })
  })

  test.each([
    [{ text: 'And so', finishReason: 'length' }, /maximum token/],
    [{ tool: 'look_up', input: '{"garage":' }, /unable to parse tool input JSON/],
  ])("a model's own mistake is left to the caller: %j", async (turn, message) => {
    const { error, failure } = await trial((await scripted(provider, [turn])).access)
    expect(String(error)).toMatch(message)
    expect(failure).toBeNull()
  })

  test('an error from elsewhere is not explained, whatever it says', async () => {
    const { explain } = await openProvider((await scripted(provider, [])).access)
    expect(explain(new Error('connect ECONNREFUSED'))).toBeNull()
    expect(explain('rate limit')).toBeNull()
  })

  test.each(['before', 'during'])('silence %s the reply ends the call and its connection', async (when) => {
    const { server, access } = await answering(provider, (response) => {
      if (when === 'during') response.writeHead(200, slowReply.headers).write(slowReply.chunks[0]!)
    })
    const { failure } = await trial(access, { silenceMs: 500 })
    expect(failure).toMatchObject({ reason: 'model_unreachable', transient: false })
    expect(failure?.message).toContain('0.5 seconds')
    await expect.poll(() => server.openConnections()).toBe(0)
  })

  test('a slow reply that keeps coming outlasts the silence limit', async () => {
    const { access } = await answering(provider, async (response) => {
      response.writeHead(200, slowReply.headers)
      for (const chunk of slowReply.chunks) response.write(await sleep(100, chunk))
      response.end()
    })
    expect((await trial(access, { silenceMs: 1000 })).result?.stopReason).toBe('endTurn')
  })

  test('a reply that never ends is cut off', async () => {
    const { server, access } = await answering(provider, async (response) => {
      response.writeHead(200, slowReply.headers).write(slowReply.chunks[0]!)
      for (let n = 0; n < 200 && server.openConnections() > 0; n++)
        response.write(await sleep(50, slowReply.chunks[1]!))
    })
    expect((await trial(access, { silenceMs: 700 })).failure).toMatchObject({ reason: 'model_misbehaved' })
  })

  test.each(['before', 'during'])('cancelling %s the reply ends the call and its connection', async (when) => {
    const cancel = new AbortController()
    const { server, access } = await answering(provider, (response) => {
      if (when === 'during') response.writeHead(200, slowReply.headers).write(slowReply.chunks[0]!)
      setTimeout(() => cancel.abort(), 50)
    })
    expect((await trial(access, { cancelSignal: cancel.signal })).result?.stopReason).toBe('cancelled')
    await expect.poll(() => server.openConnections()).toBe(0)
  })

  describe('the stand-in', () => {
    const user = (...content: Message['content']) => new Message({ role: 'user', content })
    const hello = user(new TextBlock('Hello'))
    const use = (name: string) =>
      new Message({ role: 'assistant', content: [new ToolUseBlock({ name, toolUseId: 'a', input: {} })] })
    const result = user(new ToolResultBlock({ toolUseId: 'a', status: 'success', content: [new TextBlock('Yes')] }))
    const malformed: [string, Message[]][] = [
      ['a result without its call', [result]],
      ['a call without its result', [hello, use('look_up'), hello]],
      ['a bad tool name', [hello, use('look.up'), result]],
    ]
    if (provider === 'bedrock') {
      malformed.push(['roles out of turn', [hello, hello]], ['blank text', [user(new TextBlock(' '))]])
    }

    test.each(malformed)('refuses %s', async (_, messages) => {
      const { server, access } = await scripted(provider, [])
      const { model, explain } = await openProvider(access)
      expect(await model.streamAggregated(messages).next().catch(explain)).toMatchObject({ reason: 'model_refused' })
      expect(server.calls[0]?.malformed).toBeTruthy()
    })

    test('repeats its last turn, and starts a new script at the top', async () => {
      const { server, access } = await scripted(provider, [{ text: 'one' }])
      const say = async () => (await trial(access)).result?.toString()
      expect([await say(), await say()]).toEqual(['one', 'one'])
      server.script = [{ text: 'two' }, { text: 'three' }]
      expect([await say(), await say()]).toEqual(['two', 'three'])
    })
  })
})
