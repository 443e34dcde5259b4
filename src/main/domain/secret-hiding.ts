// A server may repeat the secret that it was sent. Whatever passes on a server's words takes the secret out with this.

const SHORTEST = 4
/** Below this, a piece of a secret's Base64 could as well be a piece of something else. */
const SHORTEST_WITHIN_BASE64 = 8

export const HIDDEN = '[secret hidden]'

/** After a user name, as in Basic and SASL PLAIN, a secret starts at any of three places in a group of Base64. */
function withinBase64(secret: string): string[] {
  if (secret.length < SHORTEST_WITHIN_BASE64) return []
  return [0, 1, 2].map((offset) => {
    const bytes = Buffer.from(' '.repeat(offset) + secret)
    return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3))
  })
}

/**
 * Each secret as it may come back: plain, line by line, in JSON, in an address or in Base64.
 * Longest first, so that a secret inside another doesn't leave the rest of that one showing.
 */
export function spellingsOf(secrets: string[]): string[] {
  const spellings = secrets
    .filter((secret) => secret.length >= SHORTEST)
    .flatMap((secret) => [
      secret,
      ...secret.split('\n').filter((line) => line.length >= 16),
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(secret.toWellFormed()),
      Buffer.from(secret).toString('base64').replace(/=+$/, ''),
      ...withinBase64(secret),
    ])
  return [...new Set(spellings)].toSorted((one, other) => other.length - one.length)
}

/** Call it before a text is cut short: half a secret would no longer be found. */
export function hide(text: string, spellings: string[]): string {
  if (!spellings.some((spelling) => text.includes(spelling))) return text
  const any = spellings.map((spelling) => spelling.replaceAll(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`)).join('|')
  return text.replaceAll(new RegExp(any, 'g'), HIDDEN)
}
