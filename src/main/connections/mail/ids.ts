// The two ways to name a mail: its place on the server, and the Message-ID of one that an action sent.
import { domainToASCII } from 'node:url'
import type { Id } from '../../../../schemas/types.generated.ts'
import { sha256 } from '../../domain/digest.ts'

/** With its angle brackets, as every Message-ID here. */
export function messageIdFor(key: Id, address: string): string {
  return `<${key}.who-decides@${domainToASCII(address.slice(address.lastIndexOf('@') + 1))}>`
}

export function keyOf(messageId: string): Id | null {
  return /^<([\w-]{1,64})\.who-decides@[^<>\s]+>$/.exec(messageId)?.[1] ?? null
}

export function keysOf(messageIds: string[]): Id[] {
  return [...new Set(messageIds.flatMap((messageId) => keyOf(messageId) ?? []))].slice(-50)
}

export function messageIdsIn(header: string | undefined): string[] {
  return header?.match(/<[^<>\s\p{Cc}]{1,500}>/gu) ?? []
}

export function folderTag(path: string): string {
  return sha256(path).slice(0, 6)
}

/** A UID means something only together with its folder's UIDVALIDITY. */
export function mailId(path: string, validity: bigint, uid: number): string {
  return `${folderTag(path)}-${validity.toString(36)}-${uid}`
}

export function placeOf(id: string): { tag: string; uid: number } | null {
  const [, tag, uid] = /^([\da-f]{6})-[\da-z]{1,13}-([1-9]\d{0,9})$/.exec(id) ?? []
  return tag && Number(uid) < 2 ** 32 ? { tag, uid: Number(uid) } : null
}
