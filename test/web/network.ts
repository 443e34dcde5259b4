import { connect } from 'node:tls'
import type { Network } from '../../src/main/connections/public-web.ts'

/** Whatever address is asked for, the only socket that it opens is to that port of this machine. */
export const toLoopback =
  (port: number, ca: string): Network['connect'] =>
  () =>
    connect({ host: '127.0.0.1', port, servername: 'sites.example', ca })
