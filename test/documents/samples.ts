// Documents for tests and benchmarks to read.
import { deflateSync } from 'node:zlib'

/** One page for each text. An empty one has no text, as a scan has none, and bytes are a page's compressed content. */
export function pdfOf(pages: (string | Uint8Array)[], trailer = '') {
  const drawn = (text: string) =>
    deflateSync(
      `BT /F1 9 Tf 11 TL 20 820 Td ${text
        .split('\n')
        .map((line) => `(${line}) '`)
        .join(' ')} ET`,
    )
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Kids[${pages.map((_, index) => `${4 + index * 2} 0 R`).join(' ')}]/Count ${pages.length}>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>',
    ...pages.flatMap((page, index) => {
      const stream = Buffer.from(typeof page === 'string' ? (page && drawn(page)) || deflateSync('') : page).toString(
        'latin1',
      )
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents ${5 + index * 2} 0 R/Resources<</Font<</F1 3 0 R>>>>>>`,
        `<</Length ${stream.length}/Filter/FlateDecode>>\nstream\n${stream}\nendstream`,
      ]
    }),
  ]
  let body = '%PDF-1.4\n'
  let index = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`
  for (const [number, object] of objects.entries()) {
    index += `${String(body.length).padStart(10, '0')} 00000 n \n`
    body += `${number + 1} 0 obj\n${object}\nendobj\n`
  }
  const end = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${body.length}\n%%EOF`
  return Buffer.from(body + index + end, 'latin1')
}

/** One page that inflates to this many megabytes. */
export function pdfBomb(megabytes: number) {
  const block = deflateSync(Buffer.alloc(2 ** 20, ' '), { finishFlush: 3 })
  return pdfOf([Buffer.concat([block, ...Array(megabytes - 1).fill(block.subarray(2))])])
}

export const STATEMENT = `Date,Description,Amount,Currency
2026-09-03,Streamly 4029,-12.99,EUR
2026-09-05,Café Müller,-4.50,EUR
2026-09-15,Iron Gym,-30.00,EUR
2026-09-25,Salary,2500.00,EUR
2026-10-03,Streamly 5113,-12.99,EUR
2026-10-15,Iron Gym,-30.00,EUR
2026-10-17,"Sofas, Beds and Co",-1299.00,EUR
2026-11-04,Streamly 6240,-15.99,EUR
2026-11-21,Café Müller,-7.20,EUR
2026-12-03,Streamly 7001,-15.99,EUR
2026-12-28,Corner Shop,-0.50,EUR
`

/** About thirty rows a day to 500 payees, with one monthly payment among them. */
export function longStatement(rows: number) {
  const lines = Array.from({ length: rows }, (_, row) => {
    const date = new Date(Date.UTC(2018, 0, 1 + Math.floor(row / 30))).toISOString().slice(0, 10)
    const shop = String.fromCharCode(97 + ((row * 7) % 23), 97 + ((row * 11) % 22))
    return row % 30 === 0 && date.endsWith('-05')
      ? `${date},Streamly,-12.99`
      : `${date},Shop ${shop}x ${row},-${(((row * 7919) % 9973) / 100 + 1).toFixed(2)}`
  })
  return ['Date,Description,Amount', ...lines].join('\n')
}
