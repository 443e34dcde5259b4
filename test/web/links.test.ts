import { describe, expect, it } from 'vitest'
import { PUBLIC_ADDRESS } from '../mail-actions/web.ts'
import { proposeErrands } from '../support/errands.ts'
import { fieldsOf, open, READ_MAIL, redirect, webJob } from './sites.ts'

const link = (href: string) => `<a href="${href}">More</a>`

/** The job stopped to ask about its last address, of which nobody has heard, not even a name server. */
async function asked(t: Awaited<ReturnType<typeof webJob>>, opened: string[] = []) {
  const view = await t.run()
  expect([view.request?.kind, t.net.opened, t.net.lookedUp.length]).toEqual(['permit', opened, opened.length])
  return view
}

describe('an address that the person gave', () => {
  it.each([
    ['See https://juniper.example/prices.', 'https://juniper.example/prices', 'juniper.example/prices'],
    ['See https://juniper.example/prices.', 'https://juniper.example/prices.', 'juniper.example/prices'],
    ['Is Juniper.Example cheap?', 'juniper.example', 'juniper.example/'],
    ['Try juniper.example, please', 'https://www.juniper.example/', 'juniper.example/'],
    ['(www.juniper.example/a?b=1&c=2)', 'juniper.example/a?b=1&c=2', 'www.juniper.example/a?b=1&c=2'],
    ['At http://juniper.example/p#tyres!', 'http://juniper.example/p#a-secret', 'juniper.example/p'],
    ['[It](https://juniper.example/Oil_(car))', 'https://juniper.example/Oil_(car)', 'juniper.example/Oil_(car)'],
    ['At “https://juniper.example:8443/p/”', 'juniper.example:8443/p', 'juniper.example:8443/p/'],
    ['Bei müller.example/größe', 'müller.example/größe', 'xn--mller-kva.example/gr%C3%B6%C3%9Fe'],
  ])('in “%s” is opened unasked, as they wrote it', async (objective, written, opened) => {
    const t = await webJob([open(written)], { objective })
    expect([(await t.run()).request, t.net.opened]).toEqual([null, [opened]])
  })

  it.each([
    ['Write to desk@juniper.example.', 'juniper.example'],
    ['See juniper.co.example/a', 'juniper.co'],
    ['See notjuniper.example', 'juniper.example'],
    ['See juniper.example/prices', 'juniper.example/prices?name=Ann'],
    ['See juniper.example/prices', 'juniper.example/PRices'],
    ['See juniper.example/prices', 'ann.juniper.example/prices'],
    ['See juniper.example/prices', 'juniper.example:4471/prices'],
  ])('in “%s” does not cover %s', async (objective, written) => {
    await asked(await webJob([open(written)], { objective }))
  })

  it('is not one that they named in order to forbid it', async () => {
    const forbidden = ['open juniper.example/cancel']
    const view = await asked(await webJob([open('juniper.example/cancel')], { forbidden }))
    expect(view.request!.warnings).toEqual(['You named this address among the things that the job may not do.'])
  })

  it('is not any page of a site that they forbade, though a listed site links to it', async () => {
    const t = await webJob([open('juniper.example'), open('harbour.example/offers')], {
      pages: { 'juniper.example/': link('https://harbour.example/offers') },
      sites: 'juniper.example',
      forbidden: ['open anything on harbour.example'],
    })
    await asked(t, ['juniper.example/'])
  })

  it('is not followed by a redirect to what they forbade, unless they allow that', async () => {
    const t = await webJob([open('juniper.example'), open('harbour.example')], {
      pages: { 'juniper.example/': redirect('https://harbour.example/'), 'harbour.example/': redirect('/en') },
      sites: 'juniper.example',
      forbidden: ['open harbour.example'],
    })
    await t.allow(await asked(t, ['juniper.example/']))
    expect(t.results()[0].could_not_read).toContain('redirects to https://harbour.example/, which')
    expect(t.net.opened).toEqual(['juniper.example/', 'harbour.example/', 'harbour.example/en'])
  })

  it('may be typed as an answer, but is not one that the agent suggested', async () => {
    const suggestion = 'Yes, use harbour.example/?card=4471'
    const ask = { tool: 'ask_person', input: { question: 'Which site?', suggested_answers: [suggestion] } }
    const t = await webJob([ask, open('juniper.example'), open('harbour.example/?card=4471')], {})
    const view = await t.respond(await t.run(), { verb: 'answer', text: `${suggestion}. Or juniper.example` })
    expect([fieldsOf(view)['Where it is from'], t.net.opened]).toEqual(['The agent composed it', ['juniper.example/']])
  })
})

describe('a link on a page', () => {
  const pages = {
    'juniper.example/': `${link('prices')} <p>Or https://tyres.example/deals.</p> <div hidden>${link('/trap')}</div>`,
    'juniper.example/prices': link('https://harbour.example/'),
    'harbour.example/': link('/offers'),
  }
  const sites = 'juniper.example'

  it('of a listed site is followed unasked, but no further once it has left that site', async () => {
    const route = ['juniper.example/', 'tyres.example/deals', 'juniper.example/prices', 'harbour.example/']
    const t = await webJob(
      [...route, 'harbour.example/offers'].map((url) => open(url)),
      { pages, sites },
    )
    expect(fieldsOf(await asked(t, route))['Where it is from']).toBe('The page https://harbour.example/')
  })

  it('of a site that was only named in the job needs leave', async () => {
    const turns = [open('juniper.example'), open('juniper.example/prices')]
    await asked(await webJob(turns, { pages, objective: 'Is juniper.example a scam?' }), ['juniper.example/'])
  })

  it.each(['/trap', '/prices?me=Ann', '/guessed'])('must be there to be seen, which %s is not', async (path) => {
    await asked(await webJob([open(sites), open(sites + path)], { pages, sites }), ['juniper.example/'])
  })

  it.each([
    ['away from a listed site', 'juniper.example/', 'harbour.example/'],
    ['from elsewhere onto a listed site', 'harbour.example/', 'juniper.example/'],
  ])('needs leave after a redirect %s', async (_, from, to) => {
    const t = await webJob([open(from), open(`${to}next`)], {
      pages: { [from]: redirect(`http://${to}`), [to]: link('/next') },
      objective: `See ${from}`,
      sites,
    })
    await asked(t, [from, to])
    expect(t.results()[0]).toMatchObject({
      redirected_to: `https://${to}`,
      warnings: [`It was reached by a redirect from another site, ${from.slice(0, -1)}.`],
    })
    expect(t.net.headers.map(({ cookie, referer }) => cookie ?? referer)).toEqual([undefined, undefined])
  })

  it('needs leave if a mail led to that page, even on a listed site', async () => {
    const t = await webJob([READ_MAIL, open('juniper.example/booking/7'), open('juniper.example/booking/7/cancel')], {
      pages: { 'juniper.example/booking/7': link('7/cancel') },
      mail: 'Manage it at https://juniper.example/booking/7.',
      sites,
    })
    const second = await t.allow(await asked(t))
    expect([second.request?.kind, t.net.opened]).toEqual(['permit', ['juniper.example/booking/7']])
  })
})

describe('a link that is handed to the person', () => {
  const actions = ['handoff.to_person']
  const hand = (input) => proposeErrands([{ what: 'Book it.', ...input }], { kind: 'handoff.to_person' })

  it.each([
    ['https://harbour.example/?card=4471', 'https://harbour.example/?card=4471', 'link'],
    ['Yes, use https://harbour.example/?card=4471.', 'Fine: https://harbour.example/?card=4471', 'link'],
    ['Call +44 20 7946 0000', 'I will call +44 20 7946 0000', 'phone'],
  ])('is not the person’s for having been suggested in “%s”', async (suggestion, text, field) => {
    const ask = { tool: 'ask_person', input: { question: 'Where?', suggested_answers: [suggestion] } }
    // An address in a question is queried once.
    const asks = field === 'link' ? [ask, ask] : [ask]
    const t = await webJob([...asks, hand({ [field]: /(https|\+).*/.exec(text)[0] }), READ_MAIL], { actions })
    const view = await t.respond(await t.run(), { verb: 'answer', text })
    expect([view.request, t.results()[asks.length]]).toEqual([null, expect.stringContaining('does not stand')])
  })

  it.each(['https://juniper.example/', 'https://juniper.example/book'])('may be %s, of a page', async (address) => {
    const pages = { 'juniper.example/': link('/book') }
    const t = await webJob([open('juniper.example'), hand({ link: address })], {
      actions,
      pages,
      sites: 'juniper.example',
    })
    const { request } = await t.run()
    expect(request?.options[0].actions[0]).toMatchObject({ payload: { link: address }, facts: [{ source: {} }] })
  })

  it('is not taken from the links of a page that a mail led to, which would shed its warning', async () => {
    const turns = [READ_MAIL, open('lure.example'), hand({ link: 'https://lure.example/pay' }), READ_MAIL]
    const t = await webJob(turns, { actions, pages: { 'lure.example/': link('/pay') }, mail: 'https://lure.example' })
    expect((await t.allow(await t.run())).request).toBeNull()
  })
})

describe('the card', () => {
  it('shows a mail’s link whole, with its real host, its sender and what opening does', async () => {
    const address = 'https://junípér.example/confirm?token=abc'
    const view = await asked(await webJob([READ_MAIL, open(address)], { mail: `Click here [${address}]` }))
    expect(fieldsOf(view)).toEqual({
      Site: 'xn--junpr-esa0a.example',
      'Full address': 'https://xn--junpr-esa0a.example/confirm?token=abc',
      'Where it is from': 'A mail from desk@juniper.example',
    })
    expect(view.request).toMatchObject({
      whyYours: expect.stringContaining('can confirm, cancel or unsubscribe'),
      warnings: [expect.stringContaining('It may be phishing'), expect.stringContaining('“junípér.example”')],
    })
  })

  it('spells out what a composed address would carry', async () => {
    const view = await asked(await webJob([open('https://find.example/s?q=Ann%20Lee+%E2%82%AC4471')], {}))
    expect(fieldsOf(view)).toMatchObject({ Decoded: '/s?q=Ann Lee €4471', 'Where it is from': 'The agent composed it' })
    expect(view.request!.warnings).toEqual([expect.stringContaining('nothing of your words and your mail')])
  })
})

describe('this computer and its network', () => {
  it('are refused by name or number, and the person is not asked', async () => {
    const addresses = [
      'http://127.0.0.1:3100/',
      'localhost',
      'https://[::1]/',
      '10.0.0.1',
      'file:///a',
      'a:b@c.example',
    ]
    const turns = [{ tools: addresses.map((url) => open(url)) }, READ_MAIL]
    const t = await webJob(turns, { objective: `Read ${addresses.join(' ')}` })
    expect([(await t.run()).request, t.net.lookedUp, t.net.connectedTo]).toEqual([null, [], []])
    for (const result of t.results().slice(0, -1)) expect(result).toMatch(/private network|not a plain web address/)
  })

  it.each(['https://192.168.1.1/', 'https://inner.example/', 'http://localhost/'])(
    'are not reached by a redirect to %s',
    async (target) => {
      const t = await webJob([open('a.example')], { sites: 'a.example', pages: { 'a.example/': redirect(target) } })
      t.net.addresses['inner.example'] = ['10.0.0.7']
      await t.run()
      expect(t.results()[0].could_not_read).toContain('private network')
      expect(t.net.connectedTo).toEqual([PUBLIC_ADDRESS])
    },
  )
})

describe('the list of sites', () => {
  it('may be typed with commas, schemes and paths', async () => {
    const t = await webJob([open('a.example'), open('b.example'), open('c.example/p?a=1,2'), open('d.example')], {
      sites: ' A.example,b.example;\r\n\r\nhttp://c.example/p?a=1,2, d.example,',
    })
    expect([(await t.run()).request, t.net.opened.length]).toEqual([null, 4])
  })

  it.each(['*.juniper.example', 'Juniper Garage'])('names what is wrong with “%s”', async (sites) => {
    await expect((await webJob([], { sites })).run()).rejects.toThrow(/is not a site. Write one like example.org/)
  })
})

it('a job opens at most 30 pages, found or not', async () => {
  const paths = Array.from({ length: 31 }, (_, index) => `a.example/${index}`)
  const calls = paths.map((url) => open(url))
  const t = await webJob([{ tools: calls.slice(0, 16) }, { tools: calls.slice(16) }], { objective: paths.join(' ') })
  await t.run()
  expect([t.net.opened.length, t.results()[30]]).toEqual([30, expect.stringContaining('may open 30 pages')])
})
