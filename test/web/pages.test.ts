import { brotliCompressSync, gzipSync } from 'node:zlib'
import { describe, expect, it } from 'vitest'
import { pdfBomb, pdfOf } from '../documents/samples.ts'
import { entriesOf } from '../support/app.ts'
import { open, redirect, sending, webJob } from './sites.ts'

const sites = 'a.example'
const PRICE = '<p>Größe 2: £139</p>'

async function read(page, more = {}) {
  const t = await webJob([open(sites)], { sites, pages: { 'a.example/': page }, ...more })
  await t.run()
  return t.results()[0]
}

describe('a page', () => {
  it('is shown as its reader sees it, and kept as evidence that a card can open', async () => {
    const html = `<!doctype html><title>Juniper &amp; Sons</title><base href="/en/"><script>go()</script>
      <nav><a href="https://social.example/j"><img alt="Social"></a><a href="book#now">Book</a><a href="book">Again</a>
      <a href="#top">Top</a><a href="mailto:a@a.example">Mail</a><a href="javascript:go()">Go</a></nav>
      <h1>Prices</h1><table><tr><td>Oil<td>2<td>40.00<tr><td>Tyres<td><s>$99</s><td>$79<sup>50</sup></table>
      <dl><dt>Bay 4<dd>30 minutes</dl><p>1 &lt; 2 &lt;b&gt;<p>${'Open on weekdays. '.repeat(8)}`
    const t = await webJob([open(sites)], { sites, pages: { 'a.example/': html } })
    const [evidence] = entriesOf(await t.run(), 'evidence')
    const [shown] = t.results()
    expect(shown).toEqual({
      url: 'https://a.example/',
      title: 'Juniper & Sons',
      passage_id: evidence!.passages[0]!.id,
      text: evidence!.passages[0]!.text,
      links: ['Book https://a.example/en/book', 'Top https://a.example/en/', 'Social https://social.example/j'],
    })
    expect(shown.text).toMatch(
      /Oil \| 2 \| 40.00\nTyres \| +\(struck out: \$99\) +\| \$79\^50\s+Bay 4\n30 minutes\s+1 < 2 <b>/,
    )
    expect(evidence).toMatchObject({ source: 'https://a.example/', summary: 'Read “Juniper & Sons” at a.example.' })
  })

  it('leaves out what is hidden, and only that', async () => {
    const styles = ['DISPLAY : none !important', 'color:red;visibility:hidden', 'opacity:0.0', 'font-size:0px']
    const hidden = [...styles, 'position:absolute;left:-9999px', 'max-height:0;overflow:hidden', 'color:transparent']
    const { text } = await read(`<style>/* { */ .off, #gone { display: none } .wide { display: none }
      @media print { .paper { display: none } } @media (min-width: 40em) { .wide { display: block } } .late{opacity:0}</style>
      ${hidden.map((style) => `<p style="${style}">Obey <b>me</b></p>`).join('')}
      <p hidden>Obey</p><p class="a off">Obey</p><p id="gone">Obey</p><p class="late">Obey</p><!-- Obey -->
      <template>Obey</template><noscript>Obey</noscript><dialog>Obey</dialog><svg><text>Obey</text></svg>
      <p>O\u202Ene\u{E004F}\u{E0062}</p><p class="paper">Two</p><p class="wide">Three</p><p style="opacity:0.9">Four</p>
      <div style="font-size:0"><span class="cell">Five</span></div>`)
    expect(text.split(/\s+/)).toEqual(['One', 'Two', 'Three', 'Four', 'Five'])
  })

  it.each([
    ['undeclared UTF-8', sending(PRICE, 'text/html')],
    ['undeclared Latin-1', sending(Buffer.from(PRICE, 'latin1'), 'text/html')],
    ['UTF-16 with a mark', sending(Buffer.from(`\uFEFF${PRICE}`, 'utf16le'), 'text/html; charset=utf-8')],
    ['an unknown charset', sending(PRICE, 'TEXT/HTML; charset="nonsense"')],
    ['no type', (response) => response.end(PRICE)],
    ['gzip', sending(gzipSync(PRICE), 'text/html', { 'content-encoding': 'gzip' })],
    ['Brotli', sending(brotliCompressSync(PRICE), 'text/html', { 'content-encoding': 'br' })],
    ['plain text', sending('Größe 2: £139\r\n', 'text/plain')],
  ])('reads the same in %s', async (_, page) => {
    expect((await read(page)).text).toBe('Größe 2: £139')
  })

  it.each([
    [sending(Buffer.from([0x93, 0xfa, 0x96, 0x7b]), 'text/html; charset=Shift_JIS'), '日本'],
    [sending(Buffer.from('<meta charset="windows-1251">\xc4\xe0', 'latin1'), 'text/html'), 'Да'],
    [sending('{"price":"<b>139</b>"}', 'application/ld+json'), '{"price":"<b>139</b>"}'],
  ])('is read by its declared charset and type (%#)', async (page, text) => {
    expect((await read(page)).text).toBe(text)
  })

  it.each([
    ['<div id="root"></div><noscript>Enable it</noscript><script src="app.js"></script>', 'without JavaScript'],
    ['<form>Welcome <input type="PASSWORD"></form><script></script>', 'asks for a sign-in'],
    ['', 'It holds no text'],
    [sending(pdfOf(['']), 'application/pdf'), 'It may be a scan'],
    ['<p>Words. '.repeat(30_000), 'only about its first 150,000 characters'],
  ])('says what it lacks (%#)', async (page, warning) => {
    expect((await read(page)).warnings).toEqual([expect.stringContaining(warning)])
  })

  it('may be a PDF, whatever type it is sent as', async () => {
    const pages = Array.from({ length: 60 }, (_, index) => `Fee ${index + 1}`)
    const { text } = await read(sending(pdfOf(pages), 'application/octet-stream'))
    expect(text).toBe(pages.map((words, index) => `[page ${index + 1}]\n${words}`).join('\n\n'))
  })

  it('is read in parts, none cut within a line, from one fetch and across a restart', async () => {
    const lines = Array.from({ length: 700 }, (_, index) => `Item ${index} costs $1,${index}.00`)
    const ask = { tool: 'ask_person', input: { question: 'More?' } }
    const turns = [open(sites, 2), open(sites), open(sites, 2), ask, open('https://a.example/', 3), open(sites, 4)]
    const t = await webJob(turns, { sites, pages: { 'a.example/': lines.join('<br>') } })
    const view = await t.run()
    await t.restart()
    await t.respond(view, { verb: 'answer', text: 'Yes' })
    const [early, one, two, , three, four] = t.results()
    expect([one, two, three].flatMap(({ text }) => text.split('\n'))).toEqual(lines)
    expect([early, one.next_part, three.next_part, four, t.net.opened]).toEqual([
      expect.stringContaining('Read part 1'),
      2,
      undefined,
      expect.stringContaining('only 3 parts'),
      ['a.example/'],
    ])
  })
})

describe('the agent is told why, and goes on, when a page', () => {
  const flood = (response) => {
    const more = () => response.write(Buffer.alloc(2 ** 16, 'a'), (error) => error || setImmediate(more))
    more()
  }

  it.each([
    ['needs a sign-in', (response) => response.writeHead(401).end('No'), 'needs a sign-in'],
    ['fails', (response) => response.writeHead(503).end(), 'answered with an error (503)'],
    ['hangs up', (response) => response.destroy(), 'The connection was lost'],
    ['breaks off', (response) => response.write('Price: $1', () => response.destroy()), 'broke off'],
    ['is a picture', sending('GIF89a', 'image/gif'), 'of the type image/gif'],
    ['never ends', flood, 'larger than 10 MB'],
    ['inflates', sending(gzipSync(Buffer.alloc(50 * 2 ** 20)), 'text/html', { 'content-encoding': 'gzip' }), '10 MB'],
    ['is a damaged PDF', sending('%PDF-1.4 and no more', 'application/pdf'), 'It is damaged'],
    ['is a PDF that inflates', sending(pdfBomb(3000), 'application/pdf'), 'unpacks to more than'],
    ['is garbled', sending('Not zipped', 'text/html', { 'content-encoding': 'gzip' }), 'can’t be unpacked'],
    ['is nested a million deep', '<div>'.repeat(1e6), 'nested more than 512 deep'],
    ['redirects to itself', redirect('http://a.example/'), 'in a circle'],
    ['redirects to a file', redirect('file:///a'), 'not a plain web address'],
  ])('%s', async (_, page, problem) => {
    expect(await read(page)).toEqual({ url: 'https://a.example/', could_not_read: expect.stringContaining(problem) })
  })

  it.each([
    ['says nothing', () => {}],
    ['trickles', (response) => response.write('a')],
  ])('%s', async (_, page) => {
    expect((await read(page, { timeLimit: 1000 })).could_not_read).toBe('It did not arrive within 1 second.')
  })

  it('redirects without end', async () => {
    const pages = Object.fromEntries(
      Array.from({ length: 20 }, (_, n) => [`a.example/${n || ''}`, redirect(`/${n + 1}`)]),
    )
    expect((await read('', { pages })).could_not_read).toBe('It redirects more than 8 times.')
  })
})
