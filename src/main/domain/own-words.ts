// An answer that the agent suggested is the agent's, whoever sent it: it must not vouch for what the agent made up.

/** A link, a host or a mail address, without the punctuation around it. */
function addressIn(word: string): string | null {
  if (!/@|\/\/|\.\p{L}|\.\d+\.\d/u.test(word)) return null
  return word.toLowerCase().match(/[\p{L}\d](?:.*[\p{L}\d])?/u)?.[0] ?? null
}

/** Such as a phone's or an account's. One inside an address goes or stays with that. */
const LONG_NUMBER = /(?<![^\s(+:])\d(?:[ ()./-]{0,3}\d){6,}/g
const digitsOf = (number: string): string => number.replaceAll(/\D/g, '')
const isAmong = (values: string[], value: string | null): boolean =>
  value !== null && values.some((each) => each.includes(value) || value.includes(each))

/** Without the lines that were suggested, nor any address or long number of theirs that outlasted an edit. */
export function ownWordsIn(reply: string, suggestions: string[]): string {
  const suggested = suggestions.join('\n')
  const lines = new Set(suggested.split('\n').map((line) => line.trim()))
  const addresses = suggested.split(/\s+/).flatMap((word) => addressIn(word) ?? [])
  const numbers = suggested.match(LONG_NUMBER)?.map(digitsOf) ?? []
  return reply
    .replaceAll(/.+/g, (line) => (lines.has(line.trim()) ? '' : line))
    .replaceAll(/\S+/g, (word) => (isAmong(addresses, addressIn(word)) ? '…' : word))
    .replaceAll(LONG_NUMBER, (number) => (isAmong(numbers, digitsOf(number)) ? '…' : number))
}
