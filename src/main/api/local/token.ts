import { createHash, randomBytes, timingSafeEqual } from 'node:crypto'

export function newToken(): string {
  return randomBytes(32).toString('base64url')
}

const hashOf = (text: string): Buffer => createHash('sha256').update(text).digest()

/** Takes the same time however much of a guess is right. Hashing first makes the lengths equal. */
export function isToken(given: unknown, token: string): boolean {
  return typeof given === 'string' && timingSafeEqual(hashOf(given), hashOf(token))
}
