// Node trusts only the authorities that it ships with, and the installed app's fuses make it ignore NODE_EXTRA_CA_CERTS.
import { note } from './incidents.ts'

export const TRUST_ADVICE =
  'If it has a private certificate authority, add that to the ones that this computer trusts, and restart Who Decides.'

let hasLooked = false

/** Call before making a TLS connection. Reading the system's store takes too long to be done at every start. */
export function trustSystemAuthorities(): void {
  if (hasLooked) return
  hasLooked = true
  try {
    const tls = process.getBuiltinModule('node:tls')
    tls.setDefaultCACertificates([
      ...new Set([...tls.getCACertificates('default'), ...tls.getCACertificates('system')]),
    ])
  } catch (error) {
    // A store that can't be read must not cut off the servers that Node's own authorities vouch for.
    note({ event: 'failed', where: 'certificates', error })
  }
}

/** Node ends its word on an unknown authority with a flag to try, which is no help to the person. */
export function withoutNodesAdvice(said: string): string {
  return said.replace(/; if the root CA is installed locally.*/, '')
}
